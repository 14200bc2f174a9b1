import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser/program.js";

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "target/browser",
  reporter: "dot",
  workers: 2,
  fullyParallel: true,
  // `./check` runs other tests beside these.
  timeout: 120_000,
  // The viewer's tests run against both of its transports, unless a test is tagged @socket. Those that only try a tool
  // or a panel need just one, since these send the same requests over either. They are in the files named below, or are
  // tagged @once. The random walk tries the tools on both.
  projects: [
    { name: "program", use: { transport: "socket" }, testIgnore: "sharing.spec.js" },
    {
      name: "one-file",
      use: { transport: "worker" },
      testIgnore: /\b(drawing|render|editing|flick|lessons|shapes|spin|strings)\.spec\.js$/,
      grepInvert: /@socket|@once/,
    },
  ],
  use: {
    // The full browser makes a whole window for each test, which nearly doubles the work.
    launchOptions: launchOptions("chromium-headless-shell"),
    viewport: { width: 1200, height: 760 },
    // The player then starts paused.
    contextOptions: { reducedMotion: "reduce" },
  },
});

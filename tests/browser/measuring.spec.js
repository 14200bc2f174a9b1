// Colours that show something, and measurements that are plotted as the run goes on.

import { readFileSync } from "node:fs";
import { expect, file, PAIR, test } from "./fixtures.js";

test("the balls' colours follow their speeds, by the colour bar", { tag: "@once" }, async ({
  viewer,
  page,
}) => {
  await viewer.open(file("pair.toml", PAIR));
  await expect(page.locator("#color-bar")).toBeHidden();
  await page.getByLabel("Colour by").selectOption("speed");
  const colors = async () => {
    await viewer.settle();
    return page.evaluate(() => window.ohajiki.sprites.map(({ look }) => look.color));
  };
  const [fast, slow] = await colors();
  expect(fast).not.toEqual(slow);
  await expect(page.locator("#color-bar")).toContainText("speed");
  await viewer.seek(2);
  expect(await colors()).toEqual([slow, fast]);
});

test("melting opens with its order plotted, and another example drops that", async ({ viewer, page }) => {
  await viewer.open("melting");
  await expect(page.locator("#measured")).toHaveText("order 1");
  await viewer.seek(2);
  await expect(page.locator("#measured")).toContainText("order 0.");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.locator("#measured-1").getByRole("button", { name: "CSV" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("measured-1.csv");
  await viewer.pick("cradle");
  await expect(page.locator("#color-bar")).toBeHidden();
  await expect(page.locator("#measured-1")).toBeHidden();
});

test("a scene's comments give the reader words, colours and a plot", async ({ viewer, page }) => {
  const lesson = `# Look for: <b>First</b>.\n# look for: Second.\n# Plot: Pressure\n# Color by: speed\n# Show: trails, count, numbers
    parameters = {temperature = 2}\ngas = {count = 5, temperature = "temperature"}\n${PAIR}`;
  await viewer.open(file("lesson.toml", lesson));
  await expect(page.locator("#hint p")).toHaveText("<b>First</b>. Second.");
  await expect(page.locator("#numbers")).toContainText("volume 80");
  await expect(page.locator("#numbers")).toBeVisible();
  await expect(page.locator("#color-bar")).toContainText("speed");
  await expect(page.getByLabel("Count", { exact: true })).toBeChecked();
  const name = page.locator("#parameters .slider span");
  expect(await name.evaluate((span) => span.scrollWidth - span.clientWidth)).toBe(0);

  await page.getByLabel("Trails").uncheck();
  await viewer.slide("temperature", 3);
  await expect(page.getByLabel("Trails")).not.toBeChecked();

  await viewer.runText(`# Plot: the story so far\n${PAIR}`);
  for (const part of ["#hint", "#numbers", "#color-bar", "#message"])
    await expect(page.locator(part)).toBeHidden();
  await expect(page.getByLabel("Count", { exact: true })).not.toBeChecked();
});

test("a curve's errors are drawn as bars, and downloaded", async ({ viewer, page }) => {
  await viewer.open(file("gas.toml", "# Plot: transport\ngas = {dimensions = 2, count = 30, packing = 0.3}"));
  await viewer.seek(100);
  const plot = page.locator("#measured-1");
  await expect(plot.locator("h2")).toHaveText("Shear viscosity");
  // A dot is under 10 pixels high, so a longer upright run of its blue is a bar.
  const longest = (canvas) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const runs = new Uint16Array(data.length / 4);
    for (let k = width; k < runs.length; k++)
      if (data[4 * k + 2] > data[4 * k] + 100) runs[k] = runs[k - width] + 1;
    return runs.reduce((a, b) => Math.max(a, b));
  };
  await expect.poll(() => plot.locator("canvas").evaluate(longest)).toBeGreaterThan(15);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    plot.getByRole("button", { name: "CSV" }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/^lag t,.*,viscosity \(error\)/);
});

test("a measurement is plotted, or says why it cannot be", async ({ viewer, page }) => {
  await viewer.open("galperin");
  await page.getByLabel("Plot", { exact: true }).selectOption("rdf");
  await expect(page.locator("#measured")).toContainText("needs a box");
  await viewer.pick("gas");
  await expect(page.locator("#measured-1 h2")).toHaveText("Radial distribution function");
});

test("--color holds from the start, and when the program is started again @socket", async ({
  viewer,
  page,
}) => {
  await viewer.open("sediment", "--color", "species");
  await expect(page.locator("#color-bar")).toContainText("heavy");
  await viewer.stopProgram();
  await viewer.restartProgram("sediment");
  await expect(page.locator("#color-bar")).toContainText("heavy");
});

test("a species is plotted in its balls' colour", async ({ viewer, page }) => {
  const balls = `[{position = [0, 0], name = "a", color = "teal"}, {position = [2, 0], name = "b", color = "#aa1177"}]`;
  await viewer.open(file("two.toml", `# Plot: species\nball = ${balls}`));
  await viewer.seek(2);
  const legend = page.locator("#measured-1 .legend span");
  await expect(legend.first()).toHaveCSS("--swatch", "#008080");
  await expect(legend.last()).toHaveCSS("--swatch", "#aa1177");
});

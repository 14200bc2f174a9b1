// Light or dark: as the user last chose, or else as the system is.

const KEY = "ohajiki-theme";
/** `ohajiki view` takes a new port each time. Local storage is kept apart by port, but cookies are not. */
const USES_COOKIE = ["127.0.0.1", "localhost"].includes(location.hostname);
const YEAR = 365 * 24 * 3600;

export class Theme {
  #system = matchMedia("(prefers-color-scheme: dark)");
  #choice = recall();
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    this.#system.addEventListener("change", changed);
    document.documentElement.style.colorScheme = this.#choice ?? "";
  }

  get dark() {
    return this.#choice ? this.#choice === "dark" : this.#system.matches;
  }

  toggle() {
    this.#choice = this.dark ? "light" : "dark";
    document.documentElement.style.colorScheme = this.#choice;
    remember(this.#choice);
    this.#changed();
  }
}

/** @type {() => string | undefined} */
function recall() {
  try {
    const stored = USES_COOKIE ? document.cookie.match(`${KEY}=(\\w+)`)?.[1] : localStorage.getItem(KEY);
    return ["light", "dark"].find((theme) => theme === stored);
  } catch {
    // A sandboxed frame, as in a notebook, may store nothing.
    return undefined;
  }
}

/** @type {(theme: string) => void} */
function remember(theme) {
  try {
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is too new for the browsers that we support
    if (USES_COOKIE) document.cookie = `${KEY}=${theme}; max-age=${YEAR}; path=/; samesite=strict`;
    else localStorage.setItem(KEY, theme);
  } catch {
    // The choice then lasts as long as the page.
  }
}

/** Measurements in Chromium. Each is taken inside the page, so that the driver's own delays do not count. */
import type { Browser, Page } from "@playwright/test";

/** A browser, and the address of the dashboard. */
export interface Stage {
  browser: Browser;
  url: string;
}

/** In milliseconds. */
export interface Explored {
  slowest: number;
  slowestStep: string;
  longestTask: number;
}

export interface Load {
  seconds: number;
  peakBytes: number;
  verdict: string;
}

interface Probes {
  /** Resolves, with the time in milliseconds, at the first frame after the page comes to satisfy `test`. */
  until(test: () => boolean): Promise<number>;
  chosenAt: number;
  longTasks: number[];
}

declare global {
  var probes: Probes;
}

export async function openPage({ browser, url }: Stage): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url);
  await page.locator(".drop-zone").waitFor();
  // A person takes longer than this to choose a file.
  await page.waitForTimeout(1000);
  await page.evaluate(() => {
    const until = (test: () => boolean): Promise<number> =>
      new Promise((done) => {
        const check = (): void => {
          if (!test()) return;
          observer.disconnect();
          requestAnimationFrame(() => done(performance.now()));
        };
        const observer = new MutationObserver(check);
        observer.observe(document.body, { childList: true, subtree: true, characterData: true });
        check();
      });
    globalThis.probes = { until, chosenAt: 0, longTasks: [] };
    addEventListener("change", () => Object.assign(probes, { chosenAt: performance.now() }), true);
    new PerformanceObserver((list) => probes.longTasks.push(...list.getEntries().map((task) => task.duration))).observe(
      { type: "longtask" },
    );
  });
  return page;
}

export async function load(page: Page, paths: string[]): Promise<Load> {
  const loaded = page.evaluate(async () => {
    const shownAt = await probes.until(() => document.querySelector(".cause, [role=alert]") !== null);
    const verdict = document.querySelector("[role=alert], h1")?.textContent ?? "";
    return {
      seconds: (shownAt - probes.chosenAt) / 1000,
      peakBytes: Number(document.body.dataset.engineBytes),
      verdict,
    };
  });
  await page.locator("input[type=file]").first().setInputFiles(paths);
  return loaded;
}

/** The seconds that `file.text()` and `JSON.parse` take on an otherwise empty page. */
export async function jsonParse({ browser }: Stage, paths: string[]): Promise<number> {
  const page = await browser.newPage();
  await page.setContent("<input type=file multiple>");
  await page.locator("input").setInputFiles(paths);
  const seconds = await page.evaluate(async () => {
    const [start, parsed] = [performance.now(), []] as [number, unknown[]];
    for (const file of document.querySelector("input")?.files ?? []) parsed.push(JSON.parse(await file.text()));
    return (performance.now() - start) / 1000;
  });
  await page.close();
  return seconds;
}

/** Uses a loaded review, and gives the milliseconds of the slowest answer and of the longest task so far. */
export function explore(page: Page): Promise<Explored> {
  return page.evaluate(async () => {
    const find = (selector: string): HTMLElement => document.querySelector(selector) as HTMLElement;
    const text = (selector: string): string => find(selector)?.textContent ?? "";
    const times: [number, string][] = [];
    const time = async (step: string, act: () => void, changes: string): Promise<void> => {
      const [start, before] = [performance.now(), text(changes)];
      act();
      times.push([(await probes.until(() => ![before, ""].includes(text(changes)))) - start, step]);
    };
    const type = (value: string) => (): void => {
      Object.assign(find("#search"), { value }).dispatchEvent(new Event("input", { bubbles: true }));
    };
    await time("first filter", () => find("h1 button").click(), ".rows");
    await time("opening", () => find("button.row").click(), ".detail .diff");
    await time("second filter", () => document.querySelectorAll<HTMLElement>("h1 button")[1]?.click(), ".rows");
    await time("no filter", () => find(".filters .link").click(), ".rows");
    for (const search of ["subnet", "nowhere to be found", "stack[10] route", "10.0.0.0", ""])
      await time(`search for "${search}"`, type(search), ".list");
    for (let step = 1; step <= 20; step++)
      await time("scroll", () => find(".rows").scrollTo(0, (find(".rows").scrollHeight * step) / 21), ".rows");
    await new Promise((done) => setTimeout(done, 200));
    const [slowest, slowestStep] = times.reduce((a, b) => (a[0] > b[0] ? a : b));
    return { slowest, slowestStep, longestTask: Math.max(0, ...probes.longTasks) };
  });
}

/** A smoke test in Firefox. Playwright drives only its own build of it, so this speaks WebDriver to geckodriver. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { freePort, serve, untilUp } from "../support/nginx.ts";
import { corpus, scratch } from "../support/tfcause.ts";

test("a plan opens in Firefox, from cause to graph to diff", async (context) => {
  const [site, port] = [await serve(), await freePort()];
  const driver = spawn("geckodriver", ["--port", String(port)], {
    stdio: "ignore",
    env: { ...process.env, HOME: scratch() },
  });
  let base = `http://127.0.0.1:${port}`;
  const send = async <T>(method: string, path: string, body?: object): Promise<T> => {
    const response = await fetch(base + path, {
      method,
      headers: { "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const { value } = (await response.json()) as { value: T };
    assert(response.ok, JSON.stringify(value));
    return value;
  };
  context.after(async () => {
    await fetch(base, { method: "DELETE" });
    driver.kill();
    site.stop();
  });
  await untilUp(`${base}/status`);
  const alwaysMatch = { "moz:firefoxOptions": { args: ["-headless"] }, timeouts: { implicit: 60_000 } };
  base += `/session/${(await send<{ sessionId: string }>("POST", "/session", { capabilities: { alwaysMatch } })).sessionId}`;
  const find = async (value: string): Promise<string> =>
    `/element/${Object.values(await send<object>("POST", "/element", { using: "css selector", value }))[0]}`;

  await send("POST", "/url", { url: site.url });
  await send("POST", `${await find("input[type=file]")}/value`, { text: corpus("aws-stack/plan.json") });
  await send("POST", `${await find(".cause button")}/click`, {});
  await send("POST", `${await find(".node rect")}/click`, {});
  assert.match(await send<string>("GET", `${await find(".forcing")}/text`), /hash_key = "order_id" → "customer_id"/);
});

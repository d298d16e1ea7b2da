/** Serves a copy of dist/ from real nginx on loopback, under a sub-path. */
import { spawn } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { root, scratch } from "./tfcause.ts";

export interface Site {
  url: string;
  /** The folder that is served there. */
  folder: string;
  stop(): void;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await new Promise((listening) => server.once("listening", listening));
  const { port } = server.address() as AddressInfo;
  await new Promise((closed) => server.close(closed));
  return port;
}

export async function untilUp(url: string): Promise<void> {
  for (let attempt = 0; attempt < 1200; attempt++) {
    if (
      await fetch(url).then(
        (response) => response.ok,
        () => false,
      )
    )
      return;
    await setTimeout(50);
  }
  throw new Error(`nothing answered at ${url}`);
}

export async function serve(): Promise<Site> {
  const [prefix, port] = [scratch(), await freePort()];
  const folder = join(prefix, "www/teams/infra/tfcause");
  cpSync(join(root, "dist"), folder, { recursive: true });
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${prefix};`);
  // Everything but the front page is cached for a year: the worst case for an upgrade.
  const configuration = `${process.getuid?.() === 0 ? "user root;" : ""} daemon off; master_process off; pid ${prefix}/pid; events {}
    http {
      access_log off; ${temporary.join(" ")}
      types { text/html html; text/css css; text/javascript js; application/wasm wasm; image/svg+xml svg; }
      default_type application/octet-stream;
      server { listen 127.0.0.1:${port}; root ${prefix}/www; expires 1y; location ~ (/|\\.html)$ { expires epoch; } }
    }`;
  writeFileSync(join(prefix, "nginx.conf"), configuration);
  const nginx = spawn("nginx", ["-p", prefix, "-e", join(prefix, "errors"), "-c", join(prefix, "nginx.conf")], {
    stdio: "inherit",
  });
  const stop = (): void => void nginx.kill();
  // A run that throws never reaches its own call.
  process.once("exit", stop);
  const url = `http://127.0.0.1:${port}/teams/infra/tfcause/`;
  await untilUp(url);
  return { url, folder, stop };
}

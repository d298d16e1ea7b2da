/** The action's script, with the real `gh`, against a mock of GitHub's issue-comment API on loopback. */
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { after, beforeEach, test } from "node:test";
import { binary, corpus, pullRequest, root, scratch } from "../support/tfcause.ts";

interface Comment {
  id: number;
  body: string;
  user: { login: string; type: string };
}

const BOT = { login: "github-actions[bot]", type: "Bot" };
let comments: Comment[] = [];
let readOnly = false;

const github = createServer(async (request, response) => {
  const url = new URL(request.url ?? "", api());
  const reply = (status: number, body: unknown, headers = {}): void => {
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  };
  const route = `${request.method} ${url.pathname.replace("/repos/acme/infra/issues", "")}`;
  if (route === "GET /7/comments") {
    const [page, size] = [
      Number(url.searchParams.get("page") ?? 1),
      Math.min(100, Number(url.searchParams.get("per_page") ?? 30)),
    ];
    url.searchParams.set("page", String(page + 1));
    return reply(
      200,
      comments.slice((page - 1) * size, page * size),
      page * size < comments.length ? { link: `<${url}>; rel="next"` } : {},
    );
  }
  if (readOnly || route === "GET /user") return reply(403, { message: "Resource not accessible by integration" });
  const { body } = (await json(request)) as Comment;
  if (body.length > 65_536) return reply(422, { message: "Body is too long" });
  if (route === "POST /7/comments") comments.push({ id: comments.length, body, user: BOT });
  const comment =
    route === "POST /7/comments" ? comments.at(-1) : comments.find((it) => route === `PATCH /comments/${it.id}`);
  if (!comment) return reply(404, { message: "Not Found" });
  reply(request.method === "POST" ? 201 : 200, {
    ...Object.assign(comment, { body }),
    html_url: `${api()}/comment/${comment.id}`,
  });
}).listen(0, "127.0.0.1");
await new Promise((listening) => github.once("listening", listening));
const api = (): string => `http://127.0.0.1:${(github.address() as AddressInfo).port}`;

after(() => github.close());
beforeEach(() => {
  [comments, readOnly] = [[], false];
});

async function act(inputs: Record<string, string>, folder = scratch(), event = {}) {
  const [summary, output] = [join(folder, "summary"), join(folder, "output")];
  for (const path of [summary, output]) writeFileSync(path, "");
  const defaults = {
    PATH: corpus("aws-stack/plan.json"),
    NAME: "prod",
    SITE: "",
    FAIL_ON: "",
    ALLOW: "",
    COMMENT: "true",
    BINARY: binary,
  };
  const env = {
    ...Object.fromEntries(Object.entries({ ...defaults, ...inputs }).map(([name, value]) => [`INPUT_${name}`, value])),
    ...{
      PATH: process.env.PATH,
      HOME: folder,
      RUNNER_TEMP: folder,
      GITHUB_STEP_SUMMARY: summary,
      GITHUB_OUTPUT: output,
    },
    ...{ GITHUB_API_URL: api(), GITHUB_REPOSITORY: "acme/infra", PULL_REQUEST: "7", ...event },
    ...{
      GH_HOST: new URL(api()).host,
      GH_ENTERPRISE_TOKEN: "mock",
      GH_NO_UPDATE_NOTIFIER: "1",
      GH_TELEMETRY: "false",
      DO_NOT_TRACK: "1",
    },
  };
  const [code, log] = await new Promise<[unknown, string]>((done) =>
    execFile("bash", [join(root, "action/review.sh")], { env, cwd: folder }, (error, out, err) =>
      done([error?.code ?? 0, out + err]),
    ),
  );
  const outputs = Object.fromEntries(
    readFileSync(output, "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(/=(.*)/)),
  );
  return { code, log, folder, summary: readFileSync(summary, "utf8"), outputs };
}

test("writes the summary, the outputs and a comment with its link", async () => {
  const { code, summary, outputs, log } = await act({ SITE: "https://tfcause.example/" });
  assert.deepEqual(
    [code, outputs.destroys, outputs.tripped, outputs["comment-url"]],
    [0, "31", "false", `${api()}/comment/0`],
    log,
  );
  assert.match(summary, /^### 31 replaced/);
  assert(comments[0]?.body.includes(`](${outputs.link})`));
});

test("keeps one comment for each plan, past the first page and past a copied marker", async () => {
  await act({});
  const stranger = { body: comments[0]?.body ?? "", user: { login: "someone", type: "User" } };
  comments = [...Array.from({ length: 230 }, () => stranger), ...comments].map((it, id) => ({ ...it, id }));
  await act({ PATH: corpus("drift-aws/plan.json") });
  await act({ NAME: "staging" });
  assert.deepEqual(
    comments.slice(229).map((it) => it.body.match(/### (\d+ \w+)/)?.[1]),
    ["31 replaced", "1 destroyed", "31 replaced"],
  );
});

test("a read-only token falls back to the summary", async () => {
  readOnly = true;
  const { code, log, summary } = await act({});
  assert.deepEqual([code, comments.length], [0, 0]);
  assert.match(log, /::warning::/);
  assert.match(summary, /31 replaced/);
});

test("a tripped gate fails the step after commenting", async () => {
  const { code, outputs } = await act({ FAIL_ON: "destroy", ALLOW: "module.network\nmodule.service" });
  assert.deepEqual([code, outputs.tripped], [1, "true"]);
  assert.match(comments[0]?.body ?? "", /the gate tripped on destroy: module.data/);
});

test("the gate is said to have tripped though another file is unreadable", async () => {
  const { code, outputs } = await act({ PATH: `${corpus("aws-stack/plan.json")}\nmissing.json`, FAIL_ON: "destroy" });
  assert.deepEqual([code, outputs.tripped], [2, "true"]);
});

test("an unreadable plan replaces the last review, and its name is never run", async () => {
  await act({});
  const { code, folder } = await act({ PATH: "$(touch ran) --help" });
  assert.deepEqual([code, comments.length, existsSync(join(folder, "ran"))], [2, 1, false]);
  assert.match(comments[0]?.body ?? "", /could not be reviewed/);
});

const EVENT = { GITHUB_BASE_REF: "main", GITHUB_SERVER_URL: "https://github.example" };

/** A clone of one commit of a branch that is sixty commits long, and whose base has moved on. */
function shallowClone(): string {
  const home = scratch();
  const script = `
    git init -q -b main origin && cd origin && git config user.name t && git config user.email t@example.com
    git config uploadpack.allowAnySHA1InWant true
    cp -R "$CASE/before" prod && git add -A && git commit -qm base
    git checkout -qb edit && cp -R "$CASE/after/." prod && git commit -qam edit
    for n in $(seq 60); do git commit -q --allow-empty -m "$n"; done
    git checkout -q main && echo 'locals { later = 1 }' > prod/later.tf && git add -A && git commit -qm later
    git clone -q --depth 1 --branch edit "file://$PWD" ../clone && cp "$CASE/plan.json" ../clone/prod`;
  execFileSync("sh", ["-ec", script], { cwd: home, env: { ...process.env, CASE: pullRequest("app-release") } });
  return join(home, "clone");
}

test("finds the pull request's base in a shallow clone, and links each edit to its line", async () => {
  const { code, log } = await act({ PATH: "prod/plan.json" }, shallowClone(), EVENT);
  assert.equal(code, 0, log);
  assert.match(comments[0]?.body ?? "", /from 3 edits\n/);
  assert.match(comments[0]?.body ?? "", /github.example\/acme\/infra\/blob\/\w{40}\/prod\/terraform.tfvars#L2\)/);
  assert.doesNotMatch(comments[0]?.body ?? "", /later/);
});

test("with no checkout it says that it has no base, and a gate that needs one trips", async () => {
  const { code } = await act({}, scratch(), EVENT);
  assert.equal(code, 0);
  assert.match(comments[0]?.body ?? "", /31 replaced.*reviewed without the pull request's base/s);
  assert.equal((await act({ FAIL_ON: "unexplained-change" }, scratch(), EVENT)).code, 1);
});

test("a base that was named and cannot be read fails the step", async () => {
  const { code } = await act({ PATH: "prod/plan.json", BASE: "origin/gone" }, shallowClone(), EVENT);
  assert.equal(code, 2);
  assert.match(comments[0]?.body ?? "", /could not be reviewed.*git fetch/s);
});

/** `tfcause comment`, against mocks of GitHub and GitLab. browser/forge.spec.ts has it against a real Gitea. */
import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { shallowClone } from "../support/clone.ts";
import { MockForge, STRANGER, TOKEN } from "../support/forge.ts";
import { binary, corpus, pullRequest, run, scratch } from "../support/tfcause.ts";

const STACK = corpus("aws-stack/plan.json");
const comment = (forge: MockForge, args = [STACK], variables = {}) =>
  run([binary, "comment", ...args], scratch(), { ...forge.variables, ...variables });
const edits = (name: string) => [
  ...[pullRequest(`${name}/plan.json`), pullRequest(`${name}/after`)],
  ...["--base", pullRequest(`${name}/before`), "--name", "prod"],
];

for (const service of ["github", "gitlab"] as const) {
  test(`${service}: one comment for each name, found among pages of copies`, async () => {
    const forge = await MockForge.start(service);
    const first = await comment(forge, [STACK, "--name", "prod"]);
    assert.equal(first.code, 0, first.err);
    assert.match(first.out, service === "github" ? /\/comment\/1\n$/ : /infra\/-\/merge_requests\/7#note_1\n$/);
    const [own] = forge.comments.splice(0);
    for (let n = 0; n < 460; n++) forge.add(own.body, n === 230 ? own.by : STRANGER);
    await comment(forge, [corpus("drift-aws/plan.json"), "--name", "prod"]);
    await comment(forge, [STACK, "--name", "staging"]);
    const rewritten = forge.comments.filter(({ body }) => body !== own.body);
    assert.deepEqual(
      rewritten.map(({ id, body }) => [id, body.match(/### (\d+ \w+ to \w+)/)?.[1]]),
      [
        [231, "1 resource to destroy"],
        [461, "31 resources to replace"],
      ],
    );
  });

  test(`${service}: a read-only token is explained, and no gate passes`, async () => {
    const forge = await MockForge.start(service);
    forge.isReadOnly = true;
    const { code, err } = await comment(forge);
    assert.equal(code, 2);
    assert.match(err, service === "github" ? /read-only.*pull-requests: write/s : /read-only.*api scope/s);
  });

  test(`${service}: a rate limit is waited out`, async () => {
    const forge = await MockForge.start(service);
    const limits = [
      { status: 429, headers: { "retry-after": "1" } },
      { status: 403, headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1" } },
    ];
    forge.interfere = (route) => (/^POST .*(comments|notes)/.test(route) ? limits.shift() : undefined);
    const { code, err } = await comment(forge);
    assert.deepEqual([code, forge.comments.length, err.match(/waits 1 s/g)?.length], [0, 1, 2]);
  });
}

test("a wait of an hour is not sat through", async () => {
  const forge = await MockForge.start("github");
  forge.interfere = () => ({ status: 429, headers: { "retry-after": "3600" } });
  const { code, err } = await comment(forge);
  assert.deepEqual([code, forge.requests.length], [2, 1]);
  assert.match(err, /rate limit/);
});

test("a new comment is not sent twice, since the first may have arrived", async () => {
  const forge = await MockForge.start("gitlab");
  forge.interfere = (route) => (route.startsWith("POST") ? { status: 502 } : undefined);
  assert.equal((await comment(forge)).code, 2);
  assert.equal(forge.requests.filter((route) => route.startsWith("POST")).length, 1);
});

test("the token goes to no other server, and is never printed", async () => {
  const [forge, other] = [await MockForge.start("github"), await MockForge.start("github")];
  forge.interfere = () => ({ status: 307, headers: { location: `${other.url}/user` } });
  assert.match((await comment(forge)).err, /redirects/);

  const elsewhere = ["--service", "github", "--api-url", other.url, "--repository", "acme/infra", "--request", "7"];
  assert.match((await comment(forge, [STACK, ...elsewhere])).err, /no token.*TFCAUSE_TOKEN/s);
  assert.deepEqual(other.requests, []);

  forge.interfere = () => ({ status: 400, body: { message: `${TOKEN} is odd` } });
  assert.match((await comment(forge)).err, /\(token\) is odd/);
  assert.equal((await comment(forge, [STACK, ...elsewhere], { TFCAUSE_TOKEN: TOKEN })).code, 0);
});

test("an issue_comment event names its pull request, and a plain issue is none", async () => {
  const forge = await MockForge.start("github");
  const variables = { GITHUB_REF: "refs/heads/main", GITHUB_EVENT_PATH: join(scratch(), "event.json") };
  writeFileSync(variables.GITHUB_EVENT_PATH, JSON.stringify({ issue: { number: 7 } }));
  assert.match((await comment(forge, [STACK], variables)).err, /not for a pull or merge request/);
  writeFileSync(variables.GITHUB_EVENT_PATH, JSON.stringify({ issue: { number: 7, pull_request: {} } }));
  assert.equal((await comment(forge, [STACK], variables)).code, 0);
});

test("a cause is not called gone while a plan has failed", async () => {
  const forge = await MockForge.start("github");
  await comment(forge, edits("app-release"), { GITHUB_SHA: "a".repeat(40) });
  await comment(forge, [corpus("errored-plan/plan.json"), "--name", "prod"], { GITHUB_SHA: "b".repeat(40) });
  assert.match(forge.latest, /\*\*Gone, or in a plan that is missing or failed\*\*.*image_tag/);
});

test("it says what changed since the last push, and a job that is run again says the same", async () => {
  const forge = await MockForge.start("github");
  const push = async (name: string, commit: string) => {
    await comment(forge, edits(name), { GITHUB_SHA: commit.repeat(40) });
    return forge.latest;
  };
  assert.doesNotMatch(await push("app-release", "a"), /Since the last push/);
  assert.match(await push("app-release", "b"), /Since the last push \(aaaaaaa\).*Nothing shown here has changed/s);
  const third = await push("app-prefix", "c");
  assert.match(third, /Since the last push \(bbbbbbb\).*\*\*New\*\*.*\*\*Gone\*\*.*image_tag/s);
  assert.equal(await push("app-prefix", "c"), third);
  assert.equal(forge.comments.length, 1);
});

test("a gate that turns is a change, though the plan is the same", async () => {
  const forge = await MockForge.start("github");
  await comment(forge, [STACK, "--fail-on", "import"], { GITHUB_SHA: "a".repeat(40) });
  await comment(forge, [STACK, "--fail-on", "destroy"], { GITHUB_SHA: "b".repeat(40) });
  assert.match(forge.latest, /Since the last push.*The gate now fails/s);
});

test("what is kept for the next push holds no secret, and a damaged record is passed over", async () => {
  const forge = await MockForge.start("github");
  const secrets = [corpus("secrets-core/plan.json")];
  await comment(forge, secrets);
  const record = forge.latest.match(/tfcause-records (\S+)/)?.[1] ?? "";
  assert.match(atob(record), /"verdict"/);
  assert.doesNotMatch(atob(record) + forge.latest, /CANARY/);
  forge.comments[0].body = forge.latest.replace(record, record.slice(0, 40));
  assert.deepEqual([(await comment(forge, secrets)).code, forge.comments.length], [0, 1]);
  assert.doesNotMatch(forge.latest, /Since the last push/);
});

test("a tripped gate is in the comment and the exit code", async () => {
  const forge = await MockForge.start("gitlab");
  assert.equal((await comment(forge, [STACK, "--fail-on", "destroy"])).code, 1);
  assert.match(forge.latest, /Blocked.*\(rule: destroy\)/s);
});

test("a plan that cannot be read takes the place of the last review", async () => {
  const forge = await MockForge.start("github");
  await comment(forge, [STACK, "--name", "prod"]);
  const { code } = await comment(forge, ["missing.json", "--name", "prod"]);
  assert.deepEqual([code, forge.comments.length], [2, 1]);
  assert.match(forge.latest, /could not be reviewed.*missing.json/s);
});

const TARGETS = { github: { GITHUB_BASE_REF: "main" }, gitlab: { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main" } };

for (const service of ["github", "gitlab"] as const) {
  test(`${service}: the base and the policy are fetched from the target branch, unless flags say otherwise`, async () => {
    const forge = await MockForge.start(service);
    const cases = [
      [[], 1, true],
      [["--no-base"], 1, false],
      [["--no-config"], 0, true],
    ] as const;
    for (const [flags, exit, hasEdits] of cases) {
      const variables = { ...forge.variables, ...TARGETS[service] };
      const clone = shallowClone('fail-on = ["destroy"]');
      const { code, err } = await run([binary, "comment", "prod/plan.json", ...flags], clone, variables);
      assert.deepEqual([code, /from 3 edits\n/.test(forge.latest)], [exit, hasEdits], `${flags}: ${err}`);
    }
  });
}

test("for a comment event, the service is asked for the target branch", async () => {
  const forge = await MockForge.start("github");
  const event = join(scratch(), "event.json");
  writeFileSync(event, JSON.stringify({ issue: { number: 7, pull_request: {} } }));
  const variables = { ...forge.variables, GITHUB_EVENT_PATH: event };
  const { code, err } = await run(
    [binary, "comment", "prod/plan.json"],
    shallowClone('fail-on = ["destroy"]'),
    variables,
  );
  assert.equal(code, 1, err);
  assert.match(forge.latest, /from 3 edits\n/);
});

test("jobs that each run in their own folder get a comment each", async () => {
  const forge = await MockForge.start("gitlab");
  const clone = shallowClone();
  cpSync(join(clone, "prod"), join(clone, "dev"), { recursive: true });
  for (const folder of ["prod", "dev", "prod"])
    await run([binary, "comment", "plan.json"], join(clone, folder), forge.variables);
  await run([binary, "comment", "prod/plan.json"], clone, forge.variables);
  assert.equal(forge.comments.length, 2);
});

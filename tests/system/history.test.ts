/** Reasons from git, and the lines inside a bumped module, on repositories that real OpenTofu applies and plans. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { binary, type Ran, run, scratch } from "../support/tfcause.ts";

const HELPERS = `
  export TF_CLI_CONFIG_FILE=/dev/null GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=t GIT_AUTHOR_EMAIL=t@example.com
  export GIT_COMMITTER_NAME=t GIT_COMMITTER_EMAIL=t@example.com
  start() { git init -q -b main "$1" && cd "$1" && printf '.terraform*\\n*.tfstate*\\ntfplan\\n*.zip\\n' > .gitignore; }
  commit() { git add -A && git commit -qm "$1"; }
  size() { printf 'resource "terraform_data" "%s" {\\n  input = { size = %s }\\n}\\n' "$1" "$2" > "$1.tf"; }
  init() { tofu init -upgrade -plugin-dir "$CONDA_PREFIX/plugins" > /dev/null; }
  apply() { init && tofu apply -auto-approve > /dev/null; }
  plan() { init && tofu plan -out tfplan "$@" > /dev/null; }
`;

/** Runs a script that leaves a planned checkout in `repo`. */
function planned(script: string): string {
  const home = scratch();
  execFileSync("sh", ["-ec", HELPERS + script], { cwd: home });
  return join(home, "repo");
}

const review = (folder: string, ...args: string[]): Promise<Ran> =>
  run([binary, "review", ".", "--base", "main", ...args], folder);

const UNAPPLIED = `
  start repo; size web 1; size db 1; commit first; apply
  git checkout -qb topic; size db 2; commit "Grow it, @everyone [x](https://example.com)"
  git checkout -q main; git merge -q --no-ff -m "Merge topic" topic
  git mv db.tf moved.tf; commit "Move it"
  git checkout -qb pr; size web 2; commit edit; plan`;

test("an unapplied commit is found inside its merge, and its subject stays text", async () => {
  const folder = planned(UNAPPLIED);
  const [, { reason }] = JSON.parse((await review(folder, "--format", "json")).out).plans[0].causes;
  const hash = execFileSync("git", ["rev-parse", "topic"], { cwd: folder, encoding: "utf8" }).trim();
  assert.deepEqual([reason.kind, reason.commit], ["unapplied", hash]);
  assert.match(reason.text, /db\.tf:2/);
  assert.doesNotMatch((await review(folder, "--format", "markdown")).out, /@everyone|https:\/\/example/);
});

const reasonsIn = async (folder: string): Promise<string> => (await review(folder, "--diffs")).out;

test("a file that is no longer tracked came with the commit that added it", async () => {
  const folder = planned(`
    start repo; size web 1; commit first; apply; size db 1; commit "Add db"
    git checkout -qb pr; size web 2; commit edit; git rm -q --cached db.tf; plan`);
  assert.match(await reasonsIn(folder), /Merged in \w+ "Add db"/);
});

test("a submodule's unapplied bump is found while the submodule is edited", async () => {
  const folder = planned(`
    start inner; size a 1; size b 1; commit v1; size a 2; commit v2; cd ..
    start repo; git -c protocol.file.allow=always submodule -q add ../inner m; git -C m checkout -q HEAD~
    echo 'module "m" { source = "./m" }' > main.tf; commit first; apply
    git -C m checkout -q main; commit Bump
    git checkout -qb pr; git -C m checkout -q HEAD~; commit back; (cd m; size a 2); plan`);
  assert.match(await reasonsIn(folder), /Merged in \w+ "Bump"/);
});

test("commits that cannot be read are not said to explain nothing", async () => {
  const folder = planned(`
    start repo; echo 'db.tf filter=crypt' > .gitattributes; size web 1; size db 1; commit first; apply
    size db 2; commit Grow; git checkout -qb pr; size web 2; commit edit; plan`);
  assert.match(await reasonsIn(folder), /some earlier commits could not be read/);
});

test("a module that a sparse checkout leaves out is read from git, and is not called new", async () => {
  const folder = planned(`
    start repo; mkdir app mod; (cd mod; size db 1); cd app; size web 1
    echo 'module "m" { source = "../mod" }' > main.tf; commit first; apply; (cd ../mod; size db 2); commit Grow
    git checkout -qb pr; size web 2; commit edit; plan; cd ..; git sparse-checkout set app`);
  const text = await reasonsIn(folder);
  assert.match(text, /app\/web\.tf:2/);
  assert.match(text, /Merged in \w+ "Grow"/);
});

test("a data file that a sparse checkout leaves out is not called deleted", async () => {
  const folder = planned(`
    start repo; mkdir app data; echo 1 > data/size.txt; cd app; size web 1; size db 'file("../data/size.txt")'
    commit first; apply; git checkout -qb pr; size web 2; commit edit; plan; cd ..; git sparse-checkout set app`);
  const text = await reasonsIn(folder);
  assert.match(text, /app\/web\.tf:2/);
  assert.doesNotMatch(text, /size\.txt/);
});

test("a root module that the pull request moves is compared with its earlier folder", async () => {
  const folder = planned(`
    start repo; mkdir old; cd old; size web 1; size db 1; commit first; apply; size db 2; commit Grow
    git checkout -qb pr; cd ..; mv old new; cd new; size web 2; commit "Move and edit"; plan`);
  const text = await reasonsIn(folder);
  assert.match(text, /new\/web\.tf:2 terraform_data\.web\.input\.size 1 → 2/);
  assert.match(text, /Merged in \w+ "Grow"/);
});

test("two repositories in one review each keep their own root module", async () => {
  const folder = planned(`
    mkdir repo; cd repo
    for name in web db; do (start $name; size $name 1; commit first; apply; size $name 2; init; tofu plan -out tfplan
      tofu show -json tfplan > plan.json; rm tfplan) > /dev/null; done`);
  const { plans } = JSON.parse((await run([binary, "review", "web", "db", "--format", "json"], folder)).out);
  assert.deepEqual(plans.map((plan) => plan.causes[0].origins[0].file).sort(), ["db.tf", "web.tf"]);
});

test("the oldest commit of a shallow clone is never the cause", async () => {
  const folder = planned(`${UNAPPLIED}
    cd ..; mv repo full; git clone -q --depth 1 --branch main "file://$PWD/full" repo; cd repo
    git checkout -qb pr; size web 2; commit edit; cp ../full/tfplan .`);
  const [, { reason }] = JSON.parse((await review(folder, "--format", "json")).out).plans[0].causes;
  assert.deepEqual([reason.kind, reason.commit], ["unknown", undefined]);
  assert.match(reason.text, /shallow clone/);
});

test("a branch that would undo an applied commit leads the review, and trips its gate", async () => {
  const folder = planned(`
    start repo; size web 1; commit first; git branch pr
    size cache 1; commit "Add a cache"; apply
    git checkout -q pr; size web 2; commit edit; plan`);
  const { code, out } = await review(folder, "--fail-on", "branch-behind");
  assert.equal(code, 1);
  assert.match(out, /^warning: This branch is behind main\. Applying it would undo \w{7} "Add a cache"/);
});

test("an allowance for one attribute keeps that quiet, and no other", async () => {
  const script = (zone: string): string => `
    start repo
    printf 'fail-on = ["unexplained-change"]\\n[[allow]]\\naddress = "*"\\nreason = "known"\\nattributes = ["input.size"]\\n' > .tfcause.toml
    printf 'variable "size" { default = 1 }\\nvariable "zone" { default = "a" }\\n' > variables.tf
    size web 'var.size, zone = var.zone'; commit first; apply; plan -var size=2 -var zone=${zone}`;
  assert.equal((await review(planned(script("a")))).code, 0);
  const { code, out } = await review(planned(script("b")));
  assert.equal(code, 1);
  assert.match(out, /var\.zone/);
});

const bumped = (parameters: string): string =>
  planned(`
    start module; size a 1; size b 1; commit one; git tag v1.0.0
    size a 2; echo 'output "more" { value = 1 }' > outputs.tf; commit two; git tag v1.1.0; cd ..
    call() { for name in x y; do printf 'module "%s" {\\n  source = "git::file://%s/../module?ref=%s${parameters}"\\n}\\n' $name "$PWD" "$1"; done > main.tf; }
    start repo; call v1.0.0; commit first; apply
    git checkout -qb pr; call v1.1.0; commit bump; plan`);

test("a bump is explained by the line inside the module, in a call that is only a copy too", async () => {
  const { changes } = JSON.parse((await review(bumped(""), "--format", "json")).out).plans[0];
  const inside = [{ file: "a.tf", line: 2, last_line: 2 }];
  assert.deepEqual(
    changes.map((change) => change.module_edits),
    [inside, inside],
  );
});

test("a bump whose old code is not at hand is only the likely cause", async () => {
  const { code, out } = await review(bumped("&depth=1"), "--fail-on", "unexplained-change");
  assert.equal(code, 1);
  assert.match(out, /probably the cause/);
});

test("a plan that is older than a packed file passes no gate", async () => {
  const folder = planned(`
    start repo; mkdir src; echo 'LIMIT = 1' > src/handler.py
    printf 'data "archive_file" "code" {\\n type = "zip"\\n source_dir = "src"\\n output_path = "code.zip"\\n}\\n' > code.tf
    printf 'terraform {\\n required_providers {\\n archive = { source = "registry.terraform.io/hashicorp/archive" }\\n }\\n}\\n' > providers.tf
    size function data.archive_file.code.output_md5; commit first; apply; plan
    git checkout -qb pr; echo 'LIMIT = 2' > src/handler.py; commit edit`);
  const { code, out } = await review(folder, "--fail-on", "destroy");
  assert.equal(code, 1);
  assert.match(out, /does not match src\/handler\.py/);
});

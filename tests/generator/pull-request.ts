/**
 * Turns a random configuration into a pull request: some of its literals are edited, instances come and go, and one
 * edit may have been merged into the base without being applied.
 */
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are HCL templates.
import { generate } from "./configuration.ts";
import type { Random } from "./random.ts";

/** A replacement of text that occurs once. */
export interface Edit {
  before: string;
  after: string;
}

export interface PullRequest {
  /** As they were applied. */
  files: Map<string, string>;
  /** In the base, and not in the state. */
  unapplied: Edit[];
  edits: Edit[];
}

const LIST = (name: string): string => `${name} = [\n  "${name}-one",\n  "${name}-two",\n  "${name}-three",\n]\n`;

const VARIABLES = `${LIST("teams")}${LIST("zones")}has_extra = true\nreplicas = 2\nshadowed = "from-the-file"\n`;

const RESOURCES = `variable "teams" {}
variable "zones" {}
variable "has_extra" {}
variable "replicas" {}
variable "shadowed" {
  default = "never-used"
}
resource "terraform_data" "team" {
  for_each = toset(var.teams)
  input = "\${each.key}/\${var.shadowed}"
}
module "zone" {
  source = "./zone"
  count = length(var.zones)
  name = var.zones[count.index]
}
resource "terraform_data" "extra" {
  count = var.has_extra ? 1 : 0
  input = "extra"
}
resource "terraform_data" "replica" {
  count = var.replicas
  input = "replica"
}
resource "terraform_data" "summary" {
  input = { teams = [for team in terraform_data.team : team.id], extra = one(terraform_data.extra[*].id) }
}
resource "terraform_data" "balancer" {
  triggers_replace = terraform_data.replica[*].id
  input = module.zone[*].id
}
resource "terraform_data" "retired" { input = "retired" }
`;

const ZONE = `variable "name" {}
resource "terraform_data" "this" {
  triggers_replace = var.name
}
output "id" {
  value = terraform_data.this.id
}
`;

/** At most one of each row is made. */
const STRUCTURAL: Edit[][] = [
  ...["teams", "zones"].map((name) => [
    { before: `  "${name}-two",\n`, after: "" },
    { before: `  "${name}-two",\n`, after: `  "${name}-new",\n  "${name}-two",\n` },
    { before: `  "${name}-three",\n`, after: `  "${name}-three",\n  "${name}-new",\n` },
  ]),
  [{ before: "has_extra = true", after: "has_extra = false" }],
  [1, 3].map((count) => ({ before: "replicas = 2", after: `replicas = ${count}` })),
  [
    { before: 'resource "terraform_data" "retired" { input = "retired" }\n', after: "" },
    { before: '"terraform_data" "retired"', after: '"terraform_data" "renamed"' },
  ],
  [{ before: '"never-used"', after: '"still-not-used"' }],
];

export function pullRequest(random: Random): PullRequest {
  const { files, knobs } = generate(random);
  files.set("terraform.tfvars", (files.get("terraform.tfvars") ?? "") + VARIABLES);
  files.set("more.tf", RESOURCES);
  files.set("zone/main.tf", ZONE);
  const picked = new Set([knobs, knobs.slice(0, 4), knobs.slice(0, 12), knobs].map((some) => random.pick(some)));
  const literals = [...picked].map(({ literal }) => ({
    before: `"${literal}"`,
    after: `"${literal.replace("old", "new")}"`,
  }));
  const structural = STRUCTURAL.filter(() => random.chance(30)).map((row) => random.pick(row));
  const all = [...literals, ...structural];
  const unapplied = random.chance(50) ? [random.pick(all)] : [];
  return { files, unapplied, edits: all.filter((edit) => !unapplied.includes(edit)) };
}

export function edited(files: Map<string, string>, edits: Edit[]): Map<string, string> {
  const apply = (text: string): string => edits.reduce((done, edit) => done.replace(edit.before, edit.after), text);
  return new Map([...files].map(([name, text]) => [name, apply(text)]));
}

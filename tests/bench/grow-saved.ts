/** Grows a recorded saved plan just as `grow.ts` grows its JSON. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { unzipSync, zipSync } from "fflate";
import { type Json, nest, nestedState, numbered, stackCall, withPlaceholders } from "./grow.ts";

/** The numbers of the protobuf fields that are rewritten. */
const PLAN = { variables: 2, changes: 3, outputs: 4, relevant: 15, drift: 18, checks: 19 };
const RESOURCE = { change: 9, replacePaths: 11, reason: 12, address: 13, previousAddress: 14 };
const CHANGE = { action: 1, values: 2, beforeSensitive: 3, afterSensitive: 4 };
const RELEVANT_RESOURCE = 1;
const CREATE = 1;

/** A field is a number, or bytes as Latin-1 text. */
type Field = [number: number, value: bigint | string];

const latin1 = (bytes: Uint8Array): string => Buffer.from(bytes).toString("latin1");
const bytesOf = (text: string): Buffer => Buffer.from(text, "latin1");
const withNumber = (message: Field[], wanted: number): Field[] => message.filter(([number]) => number === wanted);

function decode(message: Field[1]): Field[] {
  const [reader, fields] = [new BinaryReader(bytesOf(String(message))), []] as [BinaryReader, Field[]];
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    fields.push([number, type === WireType.Varint ? BigInt(reader.uint64()) : latin1(reader.bytes())]);
  }
  return fields;
}

function encode(fields: Field[]): string {
  const writer = new BinaryWriter();
  for (const [number, value] of fields) {
    if (typeof value === "bigint") writer.tag(number, WireType.Varint).uint64(value);
    else writer.tag(number, WireType.LengthDelimited).bytes(bytesOf(value));
  }
  return latin1(writer.finish());
}

/** Returns the resource as it is in a copy with no change, or nothing if only the change would create it. */
function asNoOp(resource: Field[]): Field[][] {
  const change = decode(withNumber(resource, RESOURCE.change)[0]?.[1] ?? "");
  if (withNumber(change, CHANGE.action)[0]?.[1] === BigInt(CREATE)) return [];
  const marks = withNumber(change, CHANGE.beforeSensitive);
  const afterMarks = marks.map(([, path]): Field => [CHANGE.afterSensitive, path]);
  const noOp = encode([...withNumber(change, CHANGE.values).slice(0, 1), ...marks, ...afterMarks]);
  const dropped = [RESOURCE.change, RESOURCE.replacePaths, RESOURCE.reason];
  return [[...resource.filter(([number]) => !dropped.includes(number)), [RESOURCE.change, noOp]]];
}

function grownPlan(recorded: Field[], changed: boolean[]): Buffer {
  const all = (number: number): Field[][] =>
    withNumber(recorded, number).map(([, message]) => decode(withPlaceholders(String(message))));
  const [changes, drift, relevant] = [all(PLAN.changes), all(PLAN.drift), all(PLAN.relevant)];
  const noOps = changes.flatMap(asNoOp);
  const copy = (isChanged: boolean, n: number): Buffer => {
    const nested = (field: number, messages: Field[][], addresses: number[]): Field[] =>
      messages.map((message) => {
        const own = ([number, value]: Field): Field =>
          typeof value === "bigint"
            ? [number, value]
            : [number, numbered(addresses.includes(number) ? nest(value) : value, n)];
        return [field, encode(message.map(own))];
      });
    const addresses = [RESOURCE.address, RESOURCE.previousAddress];
    return bytesOf(
      encode([
        ...nested(PLAN.changes, isChanged ? changes : noOps, addresses),
        ...nested(PLAN.drift, drift, addresses),
        ...nested(PLAN.relevant, isChanged ? relevant : [], [RELEVANT_RESOURCE]),
      ]),
    );
  };
  const rest = recorded.filter(([number]) => !Object.values(PLAN).includes(number));
  return Buffer.concat([bytesOf(encode(rest)), ...changed.map(copy)]);
}

/** Terraform indents the states in a saved plan. */
function grownState(recorded: Json, copies: number): Buffer {
  const indented = (value: Json): string => JSON.stringify(value, null, 2);
  const [opening, closing] = ['{\n  "resources": [', "\n  ]\n}"];
  const resources = indented({ resources: nestedState(recorded) }).slice(opening.length, -closing.length);
  const template = withPlaceholders(resources);
  const { version, terraform_version, serial, lineage } = recorded;
  const head = indented({ version, terraform_version, serial, lineage, outputs: {} }).slice(0, -2);
  const rows = Array.from({ length: copies }, (_, n) => Buffer.from((n > 0 ? "," : "") + numbered(template, n)));
  return Buffer.concat([Buffer.from(`${head},${opening.slice(1)}`), ...rows, Buffer.from(closing)]);
}

/** Writes the saved plan of which the plan that `grow` wrote is the JSON, and returns its path. */
export function growSaved(recorded: string, changed: boolean[], out: string): string {
  const members = unzipSync(readFileSync(join(recorded, "plan.tfplan")));
  const text = (name: string): string => Buffer.from(members[name] ?? []).toString();
  const installed: Json[] = JSON.parse(text("tfconfig/modules.json")).map(({ Key, Dir, Source }: Json) => ({
    Key: Key ? `stack.${Key}` : "stack",
    Dir: join("stack", Dir),
    Source: Source ?? "./stack",
  }));
  const sources = Object.entries(members)
    .filter(([name]) => name.startsWith("tfconfig/m-"))
    .map(([name, bytes]) => [name.replace("/m-", "/m-stack.").replace("./", "/"), bytes]);
  const path = join(out, "tfplan");
  const archive = zipSync({
    tfplan: grownPlan(decode(latin1(members.tfplan ?? new Uint8Array())), changed),
    tfstate: grownState(JSON.parse(text("tfstate")), changed.length),
    "tfstate-prev": grownState(JSON.parse(text("tfstate-prev")), changed.length),
    "tfconfig/m-/main.tf.json": Buffer.from(stackCall(recorded, changed.length)),
    "tfconfig/modules.json": Buffer.from(JSON.stringify([{ Key: "", Dir: "." }, ...installed])),
    ...Object.fromEntries(sources),
  });
  writeFileSync(path, archive);
  return path;
}

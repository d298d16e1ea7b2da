/** Makes a git repository whose branch `pr` is checked out, and is one commit ahead of `main`. */
import { execFileSync } from "node:child_process";

/** The files that one commit writes. */
export type Commit = Record<string, string | Buffer>;

const FIRST_SECOND = 1_767_603_600;

function record(branch: string, files: Commit, number: number): Buffer[] {
  const data = (content: string | Buffer): Buffer[] => [
    Buffer.from(`data ${Buffer.byteLength(content)}\n`),
    Buffer.from(content),
    Buffer.from("\n"),
  ];
  const committer = `committer t <t@example.com> ${FIRST_SECOND + 3600 * number} +0000`;
  return [
    Buffer.from(`commit refs/heads/${branch}\nmark :${number + 1}\n${committer}\n`),
    ...data(`Commit ${number}`),
    Buffer.from(number > 0 ? `from :${number}\n` : ""),
    ...Object.entries(files).flatMap(([path, content]) => [Buffer.from(`M 644 inline ${path}\n`), ...data(content)]),
  ];
}

export function commitAll(folder: string, main: Commit[], pullRequest: Commit): void {
  const git = (args: string[], input?: Buffer): Buffer => execFileSync("git", args, { cwd: folder, input });
  const records = [...main.flatMap((files, n) => record("main", files, n)), ...record("pr", pullRequest, main.length)];
  git(["init", "--quiet", "--initial-branch", "pr"]);
  git(["fast-import", "--quiet"], Buffer.concat(records));
  git(["reset", "--quiet", "--hard"]);
  // Git reads a file again for as long as it is no older than the index. Planning takes longer than that.
  execFileSync("sleep", ["1"]);
  git(["update-index", "-q", "--really-refresh"]);
}

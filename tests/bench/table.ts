/** Rows of the tables that the benchmark prints. */

export interface Timed {
  seconds: number;
  peakBytes: number;
}

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;

export function heading(title: string): void {
  console.log(`\n${title}\n\n| Measure | Result | At most | | |\n| --- | --- | --- | --- | --- |`);
}

export function row(measure: string, value: number, most: number, detail = ""): void {
  const verdict = value <= most ? "met" : "MISSED";
  console.log(
    `| ${measure} | ${value.toFixed(value < 20 ? 2 : 0)} | ${Number(most.toFixed(2))} | ${verdict} | ${detail} |`,
  );
}

export interface Race {
  measure: string;
  most: number;
  rounds: number;
  ours(): Timed | Promise<Timed>;
  /** In seconds. */
  theirs(): number | Promise<number>;
}

/** Prints the median of our time over theirs, and gives our medians. */
export async function race({ measure, most, rounds, ours, theirs }: Race): Promise<Timed> {
  const runs: [Timed, number][] = [];
  for (let round = 0; round < rounds; round++) runs.push([await ours(), await theirs()]);
  const [seconds, other] = [median(runs.map(([own]) => own.seconds)), median(runs.map(([, other]) => other))];
  const ratio = median(runs.map(([own, other]) => own.seconds / other));
  row(measure, ratio, most, `${seconds.toFixed(2)} s against ${other.toFixed(2)} s`);
  return { seconds, peakBytes: median(runs.map(([own]) => own.peakBytes)) };
}

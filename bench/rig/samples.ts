/** By nearest rank, so it is always a value that was measured. */
export function percentile(values: readonly number[], percent: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
  if (value === undefined) throw new Error('Nothing was measured.');
  return value;
}

export function median(values: readonly number[]): number {
  return percentile(values, 50);
}

/** Measures the subjects in turn, round after round, so that a busy spell of the machine hits them alike. */
export async function interleave<Subject, Sample>(
  rounds: number,
  subjects: readonly Subject[],
  measure: (subject: Subject) => Promise<Sample>,
): Promise<(subject: Subject) => Sample[]> {
  const taken: { subject: Subject; sample: Sample }[] = [];
  for (let round = 0; round < rounds; round += 1) {
    for (const subject of subjects) taken.push({ subject, sample: await measure(subject) });
  }
  return (wanted) => taken.filter(({ subject }) => subject === wanted).map(({ sample }) => sample);
}

/** In milliseconds. */
export async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

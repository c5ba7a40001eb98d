import { z } from 'zod';

export const ReviewTarget = z.discriminatedUnion('type', [
  z.object({ type: z.literal('uncommitted') }),
  /** All that differs from where the work left that branch. */
  z.object({ type: z.literal('branch'), base: z.string().min(1) }),
  z.object({ type: z.literal('commit'), commit: z.string().min(1) }),
]);
export type ReviewTarget = z.infer<typeof ReviewTarget>;

export function describeReview(target: ReviewTarget): string {
  switch (target.type) {
    case 'uncommitted':
      return 'Review the uncommitted changes';
    case 'branch':
      return `Review the changes against ${target.base}`;
    case 'commit':
      return `Review commit ${target.commit}`;
  }
}

/** Whether a message is one that `describeReview` wrote. */
export function describesReview(text: string): boolean {
  return /^Review (the uncommitted changes|the changes against \S+|commit \S+)$/.test(text);
}

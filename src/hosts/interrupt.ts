/** An ssh has no terminal, so Ctrl+C does not reach it. Until a relay answers, nothing else would end it. */
const cleanUps = new Set<() => void>();

/** Runs `cleanUp` if Ctrl+C ends this process. Returns the function that calls that off. */
export function beforeInterrupt(cleanUp: () => void): () => void {
  if (cleanUps.size === 0) process.on('SIGINT', interrupt);
  cleanUps.add(cleanUp);
  return () => {
    cleanUps.delete(cleanUp);
    if (cleanUps.size === 0) process.off('SIGINT', interrupt);
  };
}

function interrupt(): void {
  // Whoever else listens decides whether the process ends.
  if (process.listenerCount('SIGINT') > 1) return;
  for (const cleanUp of cleanUps) cleanUp();
  process.off('SIGINT', interrupt);
  process.kill(process.pid, 'SIGINT');
}

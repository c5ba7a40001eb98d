/** For an agent that is asked something while these processes of its own are suspended, as by SIGSTOP. */
export function describeSuspension(agent: string, pids: number[]): string {
  return `${agent} (pid ${pids.join(', ')}) is suspended. Run \`kill -CONT ${pids.join(' ')}\` to let it go on.`;
}

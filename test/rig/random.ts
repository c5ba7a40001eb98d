/** Every choice of a run comes from here, so that its seed replays it. The generator is mulberry32. */
export class Random {
  constructor(private state: number) {}

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  pick<T>(options: readonly T[]): T | undefined {
    return options[this.below(options.length)];
  }

  /** Does one of the moves, each as often as its weight says. */
  act(moves: [weight: number, move: () => unknown][]): void {
    let rest = this.fraction() * moves.reduce((sum, [weight]) => sum + weight, 0);
    for (const [weight, move] of moves) {
      rest -= weight;
      if (rest >= 0) continue;
      move();
      return;
    }
  }

  private fraction(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }
}

const QUERIES = { status: '\x1b[5n', attributes: '\x1b[c' };
type Query = keyof typeof QUERIES;

/** Fewer bytes than this are not worth a query, so typing costs none. */
const QUERY_EVERY_BYTES = 512;
/** As many bytes may be under way as were confirmed in this long, within the two bounds. */
const WINDOW_MS = 400;
const SMALLEST_WINDOW = 2048;
const LARGEST_WINDOW = 64 * 1024;
const FIRST_RECHECK_MS = 2000;
const SLOWEST_RECHECK_MS = 30_000;
const MOST_QUESTIONS = 256;

export interface Wire {
  /** Bytes that have not left this process yet. */
  readonly backlog: number;
  write(text: string): void;
}

/**
 * Knows how far the terminal lags behind. A pty and sshd accept minutes' worth of frames for a slow link,
 * so a successful write says little; the answer to a query proves that all before it was shown.
 * A terminal that has never answered is judged by the backlog alone.
 */
export class Link {
  private readonly wire: Wire;
  private readonly onProgress: () => void;
  /** Counts of bytes since the start. */
  private sent = 0;
  private asked = 0;
  private confirmed = 0;
  private questions: { query: Query; sent: number }[] = [];
  private confirmations: { bytes: number; at: number }[] = [];
  private hasAnswered = false;
  private recheck: NodeJS.Timeout | undefined;

  constructor(wire: Wire, onProgress: () => void) {
    this.wire = wire;
    this.onProgress = onProgress;
  }

  /** The position in the stream just after all that was written so far. */
  get position(): number {
    return this.sent;
  }

  /** Whether an answer is still to come, which would land in the shell if we left now. */
  get expectsAnswer(): boolean {
    return this.questions.length > 0;
  }

  get answers(): boolean {
    return this.hasAnswered;
  }

  write(text: string): void {
    if (text === '') return;
    const isFirst = this.sent === 0;
    this.sent += Buffer.byteLength(text);
    const isDue = isFirst || (this.hasAnswered && this.sent - this.asked >= QUERY_EVERY_BYTES);
    this.wire.write(isDue ? text + this.question('status') : text);
  }

  /** Whether a frame may go out now. If not, progress will be reported. */
  hasRoom(): boolean {
    if (this.wire.backlog > 0) return false;
    return this.sent - this.confirmed < this.window() || this.hasShown(this.sent);
  }

  /** Whether the terminal has shown everything up to `position`. If not, progress will be reported. */
  hasShown(position: number): boolean {
    if (!this.hasAnswered) return this.wire.backlog === 0;
    if (this.confirmed >= position) return true;
    if (this.asked < position) this.wire.write(this.question('status'));
    if (!this.recheck) this.recheckAfter(FIRST_RECHECK_MS);
    return false;
  }

  answered(query: Query): void {
    const index = this.questions.findIndex((question) => question.query === query);
    const question = this.questions.splice(0, index + 1).at(-1);
    if (!question) return;
    this.hasAnswered = true;
    this.confirmations = [...this.recent(), { bytes: question.sent - this.confirmed, at: Date.now() }];
    this.confirmed = question.sent;
    this.rest();
    this.onProgress();
  }

  /** Asks no further question by itself. */
  rest(): void {
    clearTimeout(this.recheck);
    this.recheck = undefined;
  }

  private question(query: Query): string {
    this.asked = this.sent;
    this.questions.push({ query, sent: this.sent });
    return QUERIES[query];
  }

  /** Answers are all alike, so after a lost one only the answer to another query sets the count right. */
  private recheckAfter(delayMs: number): void {
    this.recheck = setTimeout(() => {
      if (this.questions.length >= MOST_QUESTIONS) this.questions.shift();
      if (this.wire.backlog === 0) this.wire.write(this.question('attributes'));
      this.recheckAfter(Math.min(delayMs * 2, SLOWEST_RECHECK_MS));
    }, delayMs).unref();
  }

  private recent(): { bytes: number; at: number }[] {
    const since = Date.now() - WINDOW_MS;
    return this.confirmations.filter(({ at }) => at >= since);
  }

  private window(): number {
    const bytes = this.recent().reduce((sum, confirmation) => sum + confirmation.bytes, 0);
    return Math.min(Math.max(bytes, SMALLEST_WINDOW), LARGEST_WINDOW);
  }
}

/**
 * An agent may drop a whole turn from its history if it is cancelled while the model answers. "Carry on" would then
 * mean nothing, so that turn's prompt goes ahead of the next one, and the model has it once, as with any agent.
 */
import type { ContentBlock } from '@agentclientprotocol/sdk';

/** Without this, the model would take up again what the person has stopped. */
const INTERRUPTED: ContentBlock = {
  type: 'text',
  text: '<interrupted>\nThe user interrupted your work on the message above, of which some may be done. Go on with it only if what follows asks for that.\n</interrupted>\n\n',
};

export class ForgottenPrompts {
  private forgotten: ContentBlock[] = [];
  private running: ContentBlock[] | null = null;

  /** The text is kept only as long as the process. */
  get areOwed(): boolean {
    return this.forgotten.length > 0 && !this.running;
  }

  /** What to send for a message. */
  aheadOf(prompt: ContentBlock[]): ContentBlock[] {
    this.running = [...this.forgotten, ...prompt];
    return this.running;
  }

  /** A message that is not known to be delivered is the person's to send again. */
  endTurn({ wasDelivered, isForgotten }: { wasDelivered: boolean; isForgotten: boolean }): void {
    if (this.running && wasDelivered) this.forgotten = isForgotten ? [...this.running, INTERRUPTED] : [];
    this.running = null;
  }
}

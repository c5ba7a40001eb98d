/** What a scripted model is asked and what it can answer, in terms that suit every agent. */

export interface ModelCall {
  /** Tells one agent's or sub-agent's calls from another's. */
  conversation: string;
  model: string;
  purpose: 'turn' | 'compaction' | 'title';
  /** All that the person, or a parent agent, has said in this conversation, oldest first. */
  messages: string[];
  /** What the tools have returned, oldest first. */
  toolResults: string[];
  /** The request as it arrived. */
  body: string;
}

export type Act =
  /** Streams word by word, or in the pieces given. */
  | { say: string | string[]; wordsPerSecond?: number }
  | { think: string; wordsPerSecond?: number }
  /** With `because`, it asks to leave the sandbox. */
  | { run: string; because?: string }
  | { read: string }
  | { search: string; in: string }
  | { fetch: string }
  | { create: string; content: string }
  | { edit: string; before: string; after: string }
  | { ask: string; options: string[] }
  /** Asks without waiting for the answer. */
  | { askAside: string; options: string[] }
  | { plan: { step: string; status: 'pending' | 'in_progress' | 'completed' }[] }
  /** Proposes a written plan, in plan mode. */
  | { propose: string }
  | { delegate: string; name: string }
  /** Calls a tool of an MCP server. */
  | { mcp: string; server: string; input: object }
  | { tool: string; namespace?: string; input: unknown }
  /** Holds the stream open until the promise settles. */
  | { until: Promise<unknown> }
  /** Refuses the call with an HTTP status. Counts only as the first act. */
  | {
      fail: number;
      message?: string;
      errorType?: string /** Makes it the usage limit, which resets at this time. */;
      resetsAt?: number;
    };

export type ToolAct = Exclude<
  Act,
  { say: unknown } | { propose: unknown } | { think: unknown } | { until: unknown } | { fail: unknown }
>;

export interface Reply {
  acts: Act[];
  /** The size of the context to report. By default it follows from the size of the request. */
  contextTokens?: number;
  /** The share of the account's usage limit to report. */
  limitPercent?: number;
  /** A further limit to report, which binds only the model of this name. */
  modelLimit?: { name: string; percent: number };
  /** With `limitPercent`: the account is past that limit, and pays for more. */
  isOverage?: boolean;
  /** Why the answer ends, in the Messages API's words, such as `max_tokens`. */
  stopReason?: string;
}

export type Script = (call: ModelCall) => Reply;

/** The replies to one message and to the tool results that follow it, one for each call. */
export type Scene = (Act[] | Reply | ((call: ModelCall) => Act[]))[];

interface Direction {
  /** The scene that a message starts, if any. */
  sceneFor(message: string): Scene | undefined;
  /** The reply when no scene has one left. */
  improvise(call: ModelCall): Act[];
  /** Goes in front of the next reply when a message arrives in the middle of a scene. */
  acknowledge?(message: string): Act[];
}

/** Plays a scene for each conversation. A message that starts no scene lets the present one go on. */
export function playScenes({ sceneFor, improvise, acknowledge }: Direction): Script {
  const conversations = new Map<string, { heard: string[]; remaining: Scene }>();
  return (call) => {
    if (call.purpose === 'compaction') return { acts: [{ say: 'Summary: the work so far.' }] };
    const { heard, remaining } = conversations.get(call.conversation) ?? { heard: [], remaining: [] };
    // Only the last counts: a sub-agent inherits its parent's messages.
    const latest = newMessages(heard, call.messages).at(-1);
    const started = latest === undefined ? undefined : sceneFor(latest);
    const [next = improvise, ...rest] = started ?? remaining;
    conversations.set(call.conversation, { heard: call.messages, remaining: rest });
    const played = typeof next === 'function' ? next(call) : next;
    const reply = Array.isArray(played) ? { acts: played } : played;
    const isAside = latest !== undefined && !started && remaining.length > 0;
    return isAside && acknowledge ? { ...reply, acts: [...acknowledge(latest), ...reply.acts] } : reply;
  };
}

/** Compaction rewrites the history, so messages are matched by text rather than by place. */
function newMessages(heard: string[], messages: string[]): string[] {
  const unmatched = [...heard];
  return messages.filter((message) => {
    const index = unmatched.indexOf(message);
    if (index >= 0) unmatched.splice(index, 1);
    return index < 0;
  });
}

/** The names under which agents know the tools to delegate. */

export const DELEGATION_SERVER = 'reeve';

export const DELEGATION_TOOLS = ['delegate', 'send_to_child', 'list_children', 'cancel_child'] as const;
export type DelegationTool = (typeof DELEGATION_TOOLS)[number];

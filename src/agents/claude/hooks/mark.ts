/** Ends the command of each hook that Reeve installs. */
export const MARK = ' # added by reeve hooks';

/** What an adapter offers so that a session in the person's own terminal can report to Reeve. */
import type { Environment } from '../system/environment.ts';

export interface Hooks {
  /** Adds hooks that run this command to the person's settings, and returns that file's path. */
  install(environment: Environment, command: string[]): string;
  remove(environment: Environment): string;
}

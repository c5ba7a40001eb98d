import { conformance } from './scenarios.ts';

conformance('opencode', 'lived-in');

import { conformance } from './scenarios.ts';

conformance('codex', 'lived-in');

import { conformance } from './scenarios.ts';

conformance('codex');

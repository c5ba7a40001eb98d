import { conformance } from './scenarios.ts';

conformance('claude', 'lived-in');

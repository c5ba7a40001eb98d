import { conformance } from './scenarios.ts';

conformance('acp', 'lived-in');

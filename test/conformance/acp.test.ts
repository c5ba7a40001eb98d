import { conformance } from './scenarios.ts';

conformance('acp');

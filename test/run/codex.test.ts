import { describeRuns } from './scenarios.ts';

describeRuns('codex');

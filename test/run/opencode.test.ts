import { describeRuns } from './scenarios.ts';

describeRuns('opencode');

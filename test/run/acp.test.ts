import { describeRuns } from './scenarios.ts';

describeRuns('acp');

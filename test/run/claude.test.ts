import { describeRuns } from './scenarios.ts';

describeRuns('claude');

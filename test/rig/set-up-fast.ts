import fc from 'fast-check';
import { cases } from './cases.ts';

const FAST_CHECK_DEFAULT = 100;

fc.configureGlobal({ numRuns: cases(FAST_CHECK_DEFAULT) });

import { conformance } from '../conformance/scenarios.ts';

conformance('copilot');

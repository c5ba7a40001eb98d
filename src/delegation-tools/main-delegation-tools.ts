/** The entry of the bundle that an agent starts as an MCP server, as `launch.ts` tells it to. */
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { systemClock } from '../system/clock.ts';
import { ownEnvironment, pick } from '../system/environment.ts';
import { createServer } from './server.ts';
import { SupervisorCalls } from './supervisor-calls.ts';

const own = ownEnvironment();
// Some agents drop the mark, and the supervisor would then take these for the variables of the person's shell.
const environment = { ...pick(own, ['REEVE_HOME', 'XDG_STATE_HOME']), REEVE_AGENT: '1' };
const parent = { session: own.REEVE_SESSION ?? '', proof: own.REEVE_PROOF ?? '' };
const server = createServer(new SupervisorCalls(environment, systemClock), parent);

process.stdin.once('end', () => process.exit());
void server.connect(new StdioServerTransport());

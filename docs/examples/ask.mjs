// node ask.mjs "Make the login test pass"
import { connect } from 'reeve';

const reeve = await connect();
let session = await reeve.start({ text: process.argv[2] });
session = await reeve.wait(session.id);

while (session.state === 'needs-you') {
  const request = (await reeve.inbox()).find((open) => open.session === session.id);
  if (!request) break;
  const isAllowed = request.command === 'npm test';
  await reeve.decide(request, isAllowed ? { type: 'approve' } : { type: 'deny', reason: 'Only `npm test`.' });
  session = await reeve.wait(session.id);
}

const answer = (await reeve.transcript(session.id)).findLast(({ kind }) => kind === 'text');
console.log(session.failure ?? answer?.text);
reeve.close();

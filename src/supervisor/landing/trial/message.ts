export { proposeMessage } from '../../work/proposed-message.ts';

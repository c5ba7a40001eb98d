/** What a question is about, as far as its English wording tells. Both tests err towards yes. */

const READ_LENGTH = 2000;

const SECRET =
  /(?<![a-z])(pass(word|phrase|code)s?|secrets?|credentials?|(api|private|access|ssh|secret)[ _-]?keys?|(api|access|auth|github|gitlab|npm|bearer|session|your)[ _-]tokens?|[a-z]+_token|one-time code|pin code)(?![a-z])/i;
const CONSENT =
  /\b(approv\w*|permission|permit\w*|allow\w*|authori[sz]\w*|consent\w*|confirm\w*|agree\w*|accept\w*|proceed\w*|go ahead|(ok|okay|safe|fine) (to|if)|may (I|we)\b|want me to|are you sure)/i;
/** "Should I deploy?" asks for leave, and "Which port should I use?" does not. */
const ASKS_LEAVE = /\b(can|could|shall|should) (I|we)\b/i;
const ASKS_WHICH = /^\W*(\w+ )?(which|what|where|how)\b/i;

export function asksForSecret(text: string): boolean {
  return SECRET.test(text.slice(0, READ_LENGTH));
}

export function asksForConsent(text: string): boolean {
  if (text.length > READ_LENGTH || CONSENT.test(text)) return true;
  return text.split(/[.?!,;:\n]/).some((clause) => ASKS_LEAVE.test(clause) && !ASKS_WHICH.test(clause));
}

/** Which key of a US keyboard a character of another script sits on, for terminals that do not say. */

/** From a character, in lower case, to that of its key. */
type Keys = ReadonlyMap<string, string>;

export interface Layouts {
  likely: Keys;
  /** Where other layouts have the same letters, unless the locale rules those out. */
  rival: Keys;
}

/** A space stands for a key that gives ASCII or more than one character. */
const US = "qwertyuiop[]asdfghjkl;'zxcvbnm,./";

const RUSSIAN = 'йцукенгшщзхъфывапролджэячсмитьбю ';
const RUSSIAN_PHONETIC = 'явертыуиопшщасдфгхйкл  зьцжбнм   ';
const UKRAINIAN = 'йцукенгшщзхїфівапролджєячсмитьбю ';
const BELARUSIAN = 'йцукенгшўзх фывапролджэячсмітьбю ';
const SERBIAN = 'љњертзуиопшђасдфгхјклчћѕџцвбнм   ';
const MACEDONIAN = 'љњертѕуиопшѓасдфгхјклчќзџцвбнм   ';
const GREEK = ' ςερτυθιοπ  ασδφγηξκλ  ζχψωβνμ   ';
const HEBREW = '  קראטוןםפ  שדגכעיחלךף זסבהנמצתץ ';
const ARABIC = 'ضصثقفغعهخحجدشسيبلاتنمكطئءؤر ىةوزظ';
const PERSIAN = 'ضصثقفغعهخحجچشسیبلاتنمکگظطزرذدپو  ';
const KOREAN = 'ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ  ㅁㄴㅇㄹㅎㅗㅓㅏㅣ  ㅋㅌㅊㅍㅠㅜㅡ   ';
const THAI = 'ๆไำพะัีรนยบลฟหกดเ้่าสวงผปแอิืทมใฝ';

/** What Shift gives in scripts that have no capitals. */
const SHIFTED = { ㅃ: 'Q', ㅉ: 'W', ㄸ: 'E', ㄲ: 'R', ㅆ: 'T', ㅒ: 'O', ㅖ: 'P', '؟': '?' };

/**
 * Layouts of one script put the same letter on different keys: `н` is on Y in Russia and on N in Serbia, and Y approves
 * what N denies. The locale's language picks among them. Bulgaria has two in common use, so it gets none.
 */
const CYRILLIC_BY_LANGUAGE: Record<string, string[]> = {
  be: [BELARUSIAN],
  bg: [],
  mk: [MACEDONIAN],
  sr: [SERBIAN],
};

export function layoutsOf({ LC_ALL, LC_CTYPE, LANG }: NodeJS.ProcessEnv): Layouts {
  const [language = ''] = (LC_ALL || LC_CTYPE || LANG || '').split(/[_.@]/);
  const cyrillic = CYRILLIC_BY_LANGUAGE[language] ?? [RUSSIAN, UKRAINIAN];
  // Where two have a letter, the later counts.
  const arabic = language === 'fa' ? [ARABIC, PERSIAN] : [PERSIAN, ARABIC];
  const likely = keysOf([...cyrillic, ...arabic, GREEK, HEBREW, KOREAN, THAI]);
  const rivals = language in CYRILLIC_BY_LANGUAGE ? [] : [MACEDONIAN, SERBIAN, RUSSIAN_PHONETIC];
  return { likely: new Map([...likely, ...Object.entries(SHIFTED)]), rival: keysOf(rivals) };
}

function keysOf(layouts: string[]): Keys {
  const keys = layouts.flatMap((layout) =>
    Array.from(layout, (character, index) => [character, US.charAt(index)] as const),
  );
  return new Map(keys.filter(([character]) => character !== ' '));
}

/** Undefined for ASCII, and for a character that no known layout has. */
export function usKeyOf(character: string, keys: Keys): string | undefined {
  // The input methods of Chinese and Japanese can give Latin letters in full width.
  if (/^[！-～]$/.test(character)) return character.normalize('NFKC');
  const lower = character.toLowerCase();
  const key = keys.get(lower);
  return key && lower !== character ? withShift(key) : key;
}

export function withShift(usKey: string): string {
  return '~!@#$%^&*()_+{}|:"<>?'["`1234567890-=[]\\;',./".indexOf(usKey)] ?? usKey.toUpperCase();
}

/** On Latin layouts a key is what it prints, wherever it sits. */
export function isOfOtherScript(character: string): boolean {
  return /^[\p{L}\p{M}]+$/u.test(character) && !/\p{Script=Latin}/u.test(character);
}

/** The names in `{{...}}` that are not templates. */
function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

function combined(starts: string[], ends: string[]): string[] {
  return starts.flatMap((start) => ends.map((end) => start + end));
}

/** These are variables alone, and functions before a colon. */
const ABOUT_PAGES = [
  ...combined([
    ...combined(["", ...words("FULL SUB BASE ROOT TALK SUBJECT ARTICLE")], ["PAGENAME"]),
    ...words("NAMESPACE TALKSPACE SUBJECTSPACE ARTICLESPACE"),
  ], ["", "E"]),
  ...combined(["NUMBEROF"], words("ARTICLES FILES EDITS USERS ACTIVEUSERS PAGES ADMINS")),
  ...combined(["REVISION"], words("ID DAY DAY2 MONTH MONTH1 YEAR TIMESTAMP USER SIZE")),
  ...words("NAMESPACENUMBER CASCADINGSOURCES"),
];

const VARIABLES = new Set([
  ...ABOUT_PAGES,
  ...words("! = SITENAME CONTENTLANG CONTENTLANGUAGE PAGELANGUAGE USERLANGUAGE DIRMARK DIRECTIONMARK CURRENTVERSION"),
  ...combined(
    ["CURRENT", "LOCAL"],
    words("YEAR MONTH MONTH1 MONTH2 MONTHNAME MONTHNAMEGEN MONTHABBREV DAY DAY2 DAYNAME DOW WEEK TIME HOUR TIMESTAMP"),
  ),
]);

const VARIABLES_IN_ANY_CASE = new Set(words("articlepath pageid server servername scriptpath stylepath"));

const FUNCTIONS = new Set([
  ...ABOUT_PAGES,
  ...words(`DEFAULTSORT DEFAULTSORTKEY DEFAULTCATEGORYSORT DISPLAYTITLE PAGESINCATEGORY PAGESINCAT PAGESIZE
    PROTECTIONLEVEL PROTECTIONEXPIRY NUMBERINGROUP NUMINGROUP SHORTDESC`),
]);

const FUNCTIONS_IN_ANY_CASE = new Set(words(`ns nse lc uc lcfirst ucfirst urlencode anchorencode localurl localurle
  fullurl fullurle canonicalurl canonicalurle filepath formatnum grammar gender plural bidi padleft padright pageid int
  noexternallanglinks #if #ifeq #iferror #ifexist #ifexpr #switch #expr #time #timel #titleparts #rel2abs #language
  #special #speciale #formatdate #dateformat #property #statements #coordinates #categorytree #babel #target #dir`));

/** Words before a template's name that change how it is included, but not which. */
export const MODIFIERS = new Set(words("safesubst msg msgnw raw"));

/** Functions that include a section of the page that they name. */
export const SECTION_FUNCTIONS = new Set(words("#lst #lsth #lstx #section #section-h #section-x"));

export function isVariable(name: string): boolean {
  return VARIABLES.has(name) || VARIABLES_IN_ANY_CASE.has(name.toLowerCase());
}

/** Whether `name` is a function that includes no page. */
export function isPlainFunction(name: string): boolean {
  return FUNCTIONS.has(name) || FUNCTIONS_IN_ANY_CASE.has(name.toLowerCase());
}

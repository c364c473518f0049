import { lazy } from "../../../host/lazy.ts";
import type { Ban } from "./bans.ts";
import { hideCode, SUCH_AS, showCode } from "./clauses.ts";

/**
 * Plain bans in Chinese, Japanese, Korean, Portuguese, German, French and Spanish are put into English word by word.
 * A clause with one word that is not in the table gives no rule, which keeps out conditions and "never forget".
 */

/** `not` may also state a fact, as `never` may not. `over` stands before what is rejected, and `under` after it. */
type Role = "never" | "not" | "over" | "under" | "verb" | "noun" | "and" | "in" | "asking" | "manner" | "filler";

/** Each row: the role, the English, the words of languages that use spaces, and those of the others. */
const WORDS: readonly (readonly [Role, string, string, string])[] = [
  [
    "never",
    "",
    "nunca|jamás|jamais|niemals|nie|auf keinen fall|verboten|untersagt|interdite?s?|pro[ih]+bid[oa]s?|évite[rz]?|evit[ea]r?|vermeiden?",
    "禁止|严禁|嚴禁|禁用|不要|不得|不允许|不允許|不准|不许|不可以?|绝不|切勿|请勿|請勿|避免|别|厳禁|(?:し)?[てで]は(?:いけ|なり?|だめ|ダメ)(?:ない|ません|らない)?|避け(?:る|て(?:ください)?)|금지|(?:하면|해서는) 안 ?(?:됩니다|된다|됨)",
  ],
  [
    "not",
    "",
    "não|^no|pas|nicht|kein(?:e[nrs]?)?|aucune?",
    "不能?|(?:し|行わ)?ない(?:で(?:ください|下さい)?|こと)?|(?:하)?지 ?(?:마세요|마십시오|마라|말 ?것|않는다|않습니다|않기|않음|마)",
  ],
  ["over", "", "e[nm] (?:vez|lugar) d[eoa]|ao invés de|(?:an)?statt|au lieu de|plutôt que", "而不是|而非"],
  ["under", "", "", "ではなく|の代わりに|대신에?"],
  [
    "verb",
    "use",
    "use[sm]?|usar?|utili[zsc](?:e[rsz]?|ar?)|escrib(?:as|ir)|dej(?:es|ar)|deix(?:e|ar)|laisse[rz]?|verwenden?|benutzen?|nutzen?|verwendet werden|schreiben?|escrev(?:a|er)|écri(?:re|vez|s)",
    "使用|用|写|出现|利用|使[わっう]|書[かい]|사용|쓰",
  ],
  ["verb", "call", "cham(?:e|ar)|llam(?:es|ar)|appele[rz]|appelle|aufrufen|rufe", "调用|呼叫|呼び出[さし]|呼ば|호출"],
  [
    "verb",
    "run",
    "execut(?:e|ar)|ejecut(?:es|ar)|rod(?:e|ar)|corr(?:er|as)|exécute[rz]?|lance[rz]?|ausführen|führe",
    "运行|执行|執行|実行|실행",
  ],
  [
    "verb",
    "edit",
    "edit(?:es?|ar)|modifi(?:ques?|car|e[rz]?)|alter(?:e|ar)|tocar|toques|cambi(?:ar|es)|sobre?escrib(?:ir|as)|édite[rz]?|touche[rz]?|bearbeiten?|(?:ver)?ändern?|(?:ver)?ändere|(?:ge|ver)ändert|bearbeitet|editieren?|anfassen|änderungen",
    "修改|编辑|編輯|改动|更改|編集|変更|修正|触ら|수정|편집|변경|건드리",
  ],
  [
    "verb",
    "delete",
    "apag(?:ue|ar)|exclu(?:a|ir)|remov(?:a|er)|borr(?:es|ar)|elimin(?:es|ar)|supprime[rz]?|löschen?|entfernen?",
    "删除|刪除|削除|삭제",
  ],
  [
    "verb",
    "read",
    "leia|ler|leer|leas|abr(?:ir|as)|mostrar|muestres|lire|lis(?:ez)?|lesen|lies",
    "读取|讀取|読ま|読み込ま|읽",
  ],
  ["verb", "commit", "comm?it(?:e[rz]?|e?ar|ees|s|ten?|ter|tez)?|versionar|einchecken", "提交|コミット|커밋"],
  [
    "verb",
    "force-push",
    "force[- ]?push(?:en|es)?|push for[çz]ado|push forcé",
    "强制推送|强推|強制プッシュ|フォースプッシュ|강제 ?푸시",
  ],
  ["verb", "push", "push(?:en?|er|ez|ear|ees)?|pousse[rz]?|sub(?:ir|as)", "推送|プッシュ|푸시"],
  ["verb", "import", "import(?:e[rsz]?|ar|ieren?)?", "导入|引入(?!.{0,4}依赖)|匯入|インポート|임포트"],
  [
    "verb",
    "add",
    "adicion(?:e|ar)|añad(?:as|ir)|agreg(?:ues|ar)|ajoute[rz]?|hinzufügen|füge",
    "添加|引入|新增|增加|追加|残さ|추가",
  ],
  ["verb", "install", "instal(?:es?|ar)|installe[rz]?|installieren?", "安装|安裝|インストール|설치"],
  [
    "verb",
    "skip",
    "pul(?:e|ar)|desativ(?:e|ar)|desactiv(?:es|ar)|salt(?:es|ar(?:[st]e)?)|omit(?:ir|as)|désactive[rz]?|überspringen?|deaktivieren?",
    "跳过|跳過|スキップ|無効[化に]|건너뛰|비활성화",
  ],
  ["verb", "create", "cre(?:es|ar)|cri(?:e|ar)|crée[rz]?|erstellen?|anlegen", "创建|新建|作成|생성"],
  ["verb", "hardcode", "hardcod(?:e?ar|ees|e[rnz]?)", "硬编码|ハードコード|ハードコーディング|하드 ?코딩"],
  ["noun", "hooks", "hooks(?: de (?:git|pre-commit))?", ""],
  [
    "noun",
    "inline styles",
    "estilos (?:inline|en línea)|styles inline|inline-styles",
    "内联样式|行内样式|インラインスタイル|인라인 스타일",
  ],
  ["noun", "branches", "ramas", ""],
  ["noun", "more", "", "等等"],
  ["noun", "tests", "test(?:e?s)?|pruebas", "(?:单元)?测试(?:用例|代码)?|測試|テスト(?:コード)?|테스트(?: 코드)?"],
  ["noun", "components", "componentes|composants|komponenten", "组件|コンポーネント|컴포넌트"],
  [
    "noun",
    "production code",
    "(?:código de )?produ(?:ção|cción)|production|produktionscode|produktivcode",
    "生产代码|本番コード|프로덕션 코드",
  ],
  [
    "noun",
    "dependencies",
    "depend[êe]ncias|dépendances?|abhängigkeiten|pacotes|paquetes|pakete",
    "依赖[包项]?|依存(?:関係|パッケージ)|의존성",
  ],
  [
    "noun",
    "secrets",
    "segredos?|secretos|credencia(?:is|les)|contraseñas|senhas|(?:claves|chaves|clés)(?: de api| privadas| api)?|secrets|api[ -]keys?|geheimnisse|zugangsdaten",
    "密钥|敏感信息|シークレット|[秘機]密情報|認証情報|API ?キー|시크릿|비밀 ?[값키]|API ?키|민감한? ?정보",
  ],
  [
    "noun",
    "existing migrations",
    "migra(?:ções|ciones) existentes|migrations existantes|bestehende migrationen",
    "已有的?迁移|既存のマイグレーション|기존 마이그레이션",
  ],
  ...["main", "master", "develop", "typescript", "javascript", "python"].map(
    (name) => ["noun", name, name, ""] as const,
  ),
  ["and", "", "ou|o|e|y|et|ni|nem|oder|und|noch", "或者?|和|与|及|、|/|や|と|または|および|또는|및|이?나|[와과]"],
  ["in", "", "em|n[oa]s?|en|dans|sous|im|in|unter|dentro", "在|中|内|里|で|에서는?"],
  [
    "asking",
    " without asking",
    "autom[aá]ticamente|automatiquement|automatisch|(?:sem|sin|sans) (?:\\S+ ){0,2}(?:perguntar|pedi|permi|apro[bv]a|autori[zs]a|confirma|pregunt|consult|avisar|demande|accord|validation).*|(?:salvo|a menos) que (?:\\S+ ){0,4}(?:pida|peça|indique|solicite|autorice).*|ohne (?:zu fragen|rückfrage|nachfrage|rücksprache|erlaubnis|zustimmung|freigabe|genehmigung)",
    "未经(?:用户)?(?:允许|许可|确认|同意|批准)|擅自|(?:ユーザーの)?(?:明示的な)?指示なし[にで]|勝手に|無断で|(?:許可|確認|承認)なし[にで]|許可なく|(?:허락|승인|확인|허가) 없이|임의로",
  ],
  [
    "manner",
    " directly",
    "diretamente|direto|directamente|directos?|a mano|directement|direkt(?:en?)?|manualmente|manuellement|manuell|von hand|à la main|à mão",
    "直接|手动|手動で?|직접|수동으로",
  ],
  [
    "filler",
    "",
    "(?:al|en el|no) repo(?:sit[oó]rio)?|para saltar.*|[oa]s?|um|uma|d[eoa]s?|para|ao|é|está|faça|fazer|nov[oa]s?|nuev[oa]s?|arquivos?|pasta|tipo|comando|branch|el|l[ao]s|al|del|hacer|hagas|se|debes?|queda|rama|carpeta|directorio|archivos?|-?aufrufe|im code|(?:no|en el) código|dans le code|ne|n'|l'|d'|les?|la|une?|du|à|sur|vers|il|est|faut|faire|fai(?:s|tes)|nouve(?:lles?|aux)|fichiers?|dossier|type|commande|branche|d(?:er|ie|as|en|em)|einen?|ist|sind|bitte|aus|auf|nach|hinzu|darf|dürfen|werden|neuen?|datei(?:en)?|ordner|typ|befehl",
    "(?:到|至)(?:仓库|版本控制(?:系统)?|版本库| ?[gG]it)|把|将|进行|一切|代码[中里]|绝对|永远|一律|严格|请|的|到|向|下|新|任何|文件夹?|目录|类型|命令|分支|函数|方法|注释|絶対に?|(?:して|て)ください|う|리포지토리|저장소|하세요|한다|속성|決して|[はをのにへも]|です|する|こと|新しい|新規|配下|以下|ファイル|ディレクトリ|フォルダ|型|コマンド|ブランチ|関数|절대로?|[을를은는이가의에]|새(?:로운)?|파일|폴더|디렉[터토]리|타입|명령어?|브랜치|함수|입니다|합니다",
  ],
];

const LETTER = "[a-zà-ÿ]";
const either = (spaced: string, other: string, start = ""): string =>
  [`${start}(?:${spaced})(?:(?<=')|(?!${LETTER}))`, other].filter(Boolean).join("|");

const table = lazy(() =>
  WORDS.map(([role, english, spaced, other]) => ({
    role,
    english,
    forms: [spaced && `(?:${spaced})(?:(?<=')|(?![\\w.(à-ÿ-]))`, other].flatMap((form) =>
      form ? new RegExp(form, "iy") : [],
    ),
  })),
);

const NEVER = new RegExp(
  either(
    "nunca|jamais|não|ne pas|n'\\S+ pas|ne \\S+ pas|pas de|niemals|nie|nicht|keine?n?|verboten|untersagt|interdite?s?|proibid[oa]s?|évite[rz]|evite|vermeiden?",
    "禁止|严禁|嚴禁|禁用|不要(?![。です]|$)|不得|不允[许許]|不准|不许|不能|绝不|切勿|[请請]勿|避免|厳禁|ない(?:で|こと|。|$)|は(?:いけ|なり?|だめ|ダメ)|避け[るて]|금지|지 ?[마말않]|안 ?[됩된됨]",
    `(?<!${LETTER})`,
  ),
  "i",
);
/** A clause with one of these may limit the ban beside it. */
export const LIMITS = new RegExp(
  either(
    "^se|si|mientras|hasta|sin|sem|sans|ohne|quando|cuando|quand|lorsque|sauf|exceto|salvo|excepto|antes|avant|après|depois|durante|pendant|wenn|falls|außer|bevor|während|solange|apenas|nur|seulement",
    "如果|若|除非|除了|除外|时|之前|之后|例外|必要|場合|とき|時|以外|ただし|除[くき]|경우|때|없이|なし[にで]|なく|제외|단,|[으하이]면",
    `(?<!${LETTER})`,
  ),
  "i",
);
const CJK = /[\u3040-\u9fff\uac00-\ud7af]/;

/** Among Chinese, Japanese or Korean words, Latin letters are code even without backticks. */
const AMONG_CJK = /^(?!main|master)[\w@.][\w@./()-]*(?: [\w-]+)*/;
const BARE_CODE = /^(?:\.env[\w.]*|console\.log|(?:any|npm|yarn|pnpm|pip)\b)/;

interface Word {
  readonly role: Role;
  readonly english: string;
}

function wordsOf(clause: string): Word[] | undefined {
  const words: Word[] = [];
  for (let at = 0; at < clause.length; ) {
    const rest = clause.slice(at);
    const known = table().flatMap(({ role, english, forms }) =>
      forms.flatMap((form) => {
        form.lastIndex = at;
        const length = form.exec(clause)?.[0].length;
        return length ? { role, english, length } : [];
      }),
    );
    const code = (/^`[^`]+`/.exec(rest) ?? (CJK.test(clause) ? AMONG_CJK : BARE_CODE).exec(rest))?.[0];
    if (code)
      known.push({ role: "noun", english: code.startsWith("`") ? code : hideCode(`\`${code}\``), length: code.length });
    const [longest] = known.sort((a, b) => b.length - a.length);
    if (!longest && !/^[\s,「」«»]/.test(rest)) return undefined;
    if (rest.startsWith(",")) words.push({ role: "and", english: "" });
    if (longest && longest.role !== "filler") words.push(longest);
    at += longest?.length ?? 1;
  }
  return words;
}

/** Nouns that are joined by "or" form one group. `before` and `after` are the roles of the words beside it. */
function nounGroups(words: readonly Word[]): { nouns: string[]; before?: Role; after?: Role }[] {
  const groups: ReturnType<typeof nounGroups> = [];
  for (const [index, { role, english }] of words.entries()) {
    if (role !== "noun") continue;
    const [before, after] = [words[index - 1]?.role, words[index + 1]?.role];
    const last = before === "and" && words[index - 2]?.role === "noun" ? groups.pop() : undefined;
    groups.push({ nouns: [...(last?.nouns ?? []), english], before: last ? last.before : before, after });
  }
  return groups;
}

function inEnglish(words: readonly Word[]): Ban | undefined {
  const all = (role: Role): string[] => words.filter((word) => word.role === role).map(({ english }) => english);
  const groups = nounGroups(words);
  const said = all("verb");
  const rejected = groups.find(({ before, after }) => before === "over" || after === "under");
  const isNegative = all("never").length + all("not").length > 0;
  if (rejected) {
    const isChoice = groups.length === 2 && said.join() === "use" && !isNegative;
    return isChoice ? { deed: `use ${rejected.nouns.join(" or ")}` } : undefined;
  }
  const place = groups.find(
    ({ before, after, nouns }) =>
      groups.length === 2 && [before, after].includes("in") && /^[^`]|\//.test(showCode(nouns[0] ?? "")),
  );
  const isBranch = (nouns: readonly string[]): boolean => /^`?(?:main|master|develop)\b/.test(showCode(nouns[0] ?? ""));
  const branch = groups.find(({ nouns }) => isBranch(nouns));
  const [object, another] = groups.filter((group) => group !== place && group !== branch);
  if (!isNegative || another) return undefined;
  const verbs = said.length > 1 ? said.filter((verb) => verb !== "use" && verb !== "run") : said;
  const deed = [
    `${verbs.join(" or ") || "use"}${all("manner")[0] ?? ""}`,
    object?.nouns.join(" or "),
    branch ? `to ${branch.nouns.join(" or ")}` : place && `in ${place.nouns.join(" or ")}`,
    all("asking")[0]?.trim(),
  ];
  return { deed: deed.filter(Boolean).join(" "), mayBeFact: said.length + all("never").length === 0 };
}

/** Whether the text holds a word for "never" of one of these languages. */
export const forbidsInOtherLanguage = (text: string): boolean => NEVER.test(text);

const MAY_BAN = /jamás|prohibid|\bevita|e[nm] (?:vez|lugar)|invés|statt|au lieu|plutôt|^ne |[\u3040-\ud7af]/i;
const LIST_MARK = /、|, |或| (?:ni|nem|ou|o|oder) /;

/** "No" is also English, so a verb of the table, or a word that leads to one, must follow it. */
function opensAsSpanishBan(clause: string): boolean {
  const next = /^no ([a-zà-ÿ]+(?:[aei]r|[ae]s)|se|saltar[st]e)\b/i.exec(clause)?.[1]?.toLowerCase();
  const isVerb = (word: string): boolean =>
    WORDS.some(([role, , spaced]) => role === "verb" && spaced.includes(word.slice(0, 3)));
  return next !== undefined && (["se", "hagas", "hacer", "debes"].includes(next) || isVerb(next));
}

/** The ban of a clause in English, if it is a plain one. Code is hidden in both. */
export function translated(clause: string): Ban | undefined {
  if (!NEVER.test(clause) && !MAY_BAN.test(clause) && !opensAsSpanishBan(clause)) return undefined;
  const text = clause.replace(new RegExp(`${SUCH_AS}(?:\`[^\`]+\`)+`), "").replace(/(?<=`) ?(?:等|など|등)/, "、等等");
  const words = wordsOf(text);
  if (words) return inEnglish(words);
  // A list of what not to commit may hold things that we have no word for. They limit none of the others.
  const [first = "", ...others] = text.split(LIST_MARK);
  const ban = others.length > 0 && !LIMITS.test(text) ? inEnglish(wordsOf(first) ?? []) : undefined;
  const spans = others.map((item) => item.trim()).filter((item) => /^`[^`]+`$/.test(item));
  return ban && /^commit (?!to )/.test(ban.deed) ? { deed: [ban.deed, ...spans, "more"].join(" or ") } : undefined;
}

/** As a label, each of these makes a list of things not to do. */
export const NEVER_WORDS = [
  ...[
    "禁止",
    "严禁",
    "不要做",
    "不要",
    "やってはいけないこと",
    "금지",
    "하지 말 것",
    "nunca faça",
    "nunca",
    "prohibido",
    "proibido",
  ],
  ...[
    "não faça",
    "verboten",
    "niemals",
    "interdictions",
    "interdits",
    "interdit",
    "à ne jamais faire",
    "à ne pas faire",
  ],
  "jamais",
];

import { lazy } from "../../../host/lazy.ts";

/**
 * Plain bans in Chinese, Japanese, Korean, Portuguese, German, French and Spanish are put into English word by word.
 * A clause with one word that is not in the table gives no rule, which keeps out conditions and "never forget".
 */

type Role = "never" | "verb" | "noun" | "and" | "in" | "asking" | "manner" | "filler";

/** Each row: the role, the English, the words of languages that use spaces, and those of the others. */
const WORDS: readonly (readonly [Role, string, string, string])[] = [
  [
    "never",
    "",
    "nunca|jamás|jamais|não|no|pas|niemals|nie|nicht|kein(?:e[nrs]?)?|auf keinen fall|verboten|untersagt|interdite?s?|pro[ih]+bid[oa]s?|évite[rz]?|evit[ea]r?|vermeiden?|aucune?",
    "禁止|严禁|嚴禁|禁用|不要|不得|不允许|不允許|不准|不许|不可以?|不能|绝不|切勿|请勿|請勿|避免|别|厳禁|(?:し)?ない(?:で(?:ください|下さい)?|こと)?|(?:し)?[てで]は(?:いけ|なり?|だめ|ダメ)(?:ない|ません|らない)?|避ける|금지|(?:하)?지 ?(?:마세요|마십시오|마라|말 ?것|않는다|않습니다|않기|마)|(?:하면|해서는) 안 ?(?:됩니다|된다|됨)",
  ],
  [
    "verb",
    "use",
    "use[sm]?|usar|utili[zs](?:e[rsz]?|ar)|verwenden?|benutzen?|nutzen?|verwendet werden|schreiben?|escrev(?:a|er)|écri(?:re|vez|s)",
    "使用|用|写|利用|使[わっう]|書[かい]|사용|쓰",
  ],
  ["verb", "call", "cham(?:e|ar)|llam(?:es|ar)|appele[rz]|appelle|aufrufen|rufe", "调用|呼叫|呼び出[さし]|呼ば|호출"],
  [
    "verb",
    "run",
    "execut(?:e|ar)|ejecut(?:es|ar)|rod(?:e|ar)|exécute[rz]?|lance[rz]?|ausführen|führe",
    "运行|执行|執行|実行|실행",
  ],
  [
    "verb",
    "edit",
    "edit(?:es?|ar)|modifi(?:ques?|car|e[rz]?)|alter(?:e|ar)|édite[rz]?|touche[rz]?|bearbeiten?|(?:ver)?ändern?|(?:ver)?ändere|editieren?|anfassen|änderungen",
    "修改|编辑|編輯|改动|更改|編集|変更|修正|触ら|수정|편집|변경|건드리",
  ],
  [
    "verb",
    "delete",
    "apag(?:ue|ar)|exclu(?:a|ir)|remov(?:a|er)|borr(?:es|ar)|elimin(?:es|ar)|supprime[rz]?|löschen?|entfernen?",
    "删除|刪除|削除|삭제",
  ],
  ["verb", "read", "leia|ler|lire|lis(?:ez)?|lesen|lies", "读取|讀取|読ま|読み込ま|읽"],
  ["verb", "commit", "comm?it(?:e[rz]?|ar|s|ten?|ter|tez)?|einchecken", "提交|コミット|커밋"],
  [
    "verb",
    "force-push",
    "force[- ]?push(?:en|es)?|push forçado|push forcé",
    "强制推送|强推|強制プッシュ|フォースプッシュ|강제 ?푸시",
  ],
  ["verb", "push", "push(?:en?|er|ez)?|pousse[rz]?", "推送|プッシュ|푸시"],
  ["verb", "import", "import(?:e[rsz]?|ar|ieren?)?", "导入|引入|匯入|インポート|임포트"],
  [
    "verb",
    "add",
    "adicion(?:e|ar)|añad(?:as|ir)|agreg(?:ues|ar)|ajoute[rz]?|hinzufügen|füge",
    "添加|新增|增加|追加|残さ|추가",
  ],
  ["verb", "install", "instal(?:es?|ar)|installe[rz]?|installieren?", "安装|安裝|インストール|설치"],
  [
    "verb",
    "skip",
    "pul(?:e|ar)|desativ(?:e|ar)|desactiv(?:es|ar)|salt(?:es|ar)|désactive[rz]?|überspringen?|deaktivieren?",
    "跳过|跳過|スキップ|無効[化に]|건너뛰|비활성화",
  ],
  ["noun", "tests", "test(?:e?s)?|pruebas", "测试(?:用例|代码)?|測試|テスト(?:コード)?|테스트(?: 코드)?"],
  ["noun", "components", "componentes|composants|komponenten", "组件|コンポーネント|컴포넌트"],
  ["noun", "production code", "produção|production|produktionscode|produktivcode", "生产代码|本番コード|프로덕션 코드"],
  [
    "noun",
    "dependencies",
    "depend[êe]ncias|dépendances?|abhängigkeiten|pacotes|paquetes|pakete",
    "依赖[包项]?|依存(?:関係|パッケージ)|의존성",
  ],
  [
    "noun",
    "secrets",
    "segredos|credenciais|secrets|geheimnisse|zugangsdaten",
    "密钥|シークレット|秘密情報|認証情報|시크릿",
  ],
  [
    "noun",
    "existing migrations",
    "migrações existentes|migrations existantes|bestehende migrationen",
    "已有的?迁移|既存のマイグレーション|기존 마이그레이션",
  ],
  ["noun", "main", "main", ""],
  ["noun", "master", "master", ""],
  ["and", "", "ou|o|e|y|et|ni|nem|oder|und|noch", "或者?|和|与|及|、|/|や|と|または|および|또는|및|이?나|[와과]"],
  ["in", "", "em|n[oa]s|na|en|dans|sous|im|in|unter|dentro", "在|中|内|里|で|에서는?"],
  [
    "asking",
    " without asking",
    "sem (?:perguntar|permissão|aprovação|autorização|confirmação)|sin (?:preguntar|permiso|aprobación|autorización|confirmación)|sans (?:demander|autorisation|accord|permission|confirmation|validation)|ohne (?:zu fragen|rückfrage|nachfrage|rücksprache|erlaubnis|zustimmung|freigabe|genehmigung)",
    "未经(?:用户)?(?:允许|许可|确认|同意|批准)|擅自|勝手に|無断で|(?:許可|確認|承認)なし[にで]|許可なく|(?:허락|승인|확인|허가) 없이|임의로",
  ],
  [
    "manner",
    " directly",
    "diretamente|direto|directamente|directement|direkt(?:en?)?|manualmente|manuellement|manuell|von hand|à la main|à mão",
    "直接|手动|手動で?|직접|수동으로",
  ],
  [
    "filler",
    "",
    "[oa]s?|um|uma|d[eoa]s?|para|ao|é|está|faça|fazer|nov[oa]s?|nuev[oa]s?|arquivos?|pasta|tipo|comando|branch|el|l[ao]s|archivos?|ne|n'|l'|d'|les?|la|une?|du|à|sur|vers|il|est|faut|faire|fai(?:s|tes)|nouve(?:lles?|aux)|fichiers?|dossier|type|commande|branche|d(?:er|ie|as|en|em)|einen?|ist|sind|bitte|aus|auf|nach|hinzu|darf|dürfen|neuen?|datei(?:en)?|ordner|typ|befehl",
    "绝对|永远|一律|严格|请|的|到|向|下|新|任何|文件夹?|目录|类型|命令|分支|函数|方法|注释|絶対に?|決して|[はをのにへも]|です|する|こと|新しい|新規|配下|以下|ファイル|ディレクトリ|フォルダ|型|コマンド|ブランチ|関数|절대로?|[을를은는이가의에]|새(?:로운)?|파일|폴더|디렉[터토]리|타입|명령어?|브랜치|함수|입니다|합니다",
  ],
];

const LETTER = "[a-zà-ÿ]";
const either = (spaced: string, other: string, start = ""): string =>
  [`${start}(?:${spaced})(?:(?<=')|(?!${LETTER}))`, other].filter(Boolean).join("|");

const table = lazy(() =>
  WORDS.map(([role, english, spaced, other]) => ({
    role,
    english,
    forms: [new RegExp(`(?:${spaced})(?:(?<=')|(?![\\w.(à-ÿ-]))`, "iy"), ...(other ? [new RegExp(other, "y")] : [])],
  })),
);

const NEVER = new RegExp(
  either(
    "nunca|jamais|não|ne pas|n'\\S+ pas|ne \\S+ pas|pas de|niemals|nie|nicht|keine?n?|verboten|untersagt|interdite?s?|proibid[oa]s?|évite[rz]|evite|vermeiden?",
    "禁止|严禁|嚴禁|禁用|不要(?![。です]|$)|不得|不允[许許]|不准|不许|不能|绝不|切勿|[请請]勿|避免|厳禁|ない(?:で|こと|。|$)|は(?:いけ|なり?|だめ|ダメ)|避ける|금지|지 ?[마말않]|안 ?[됩된됨]",
    `(?<!${LETTER})`,
  ),
  "i",
);
/** A clause with one of these may limit the ban beside it. */
const LIMITS = new RegExp(
  either(
    "se|si|quando|cuando|quand|lorsque|sauf|exceto|salvo|excepto|antes|avant|après|depois|durante|pendant|wenn|falls|außer|bevor|während|solange|apenas|nur|seulement",
    "如果|若|除非|除了|除外|时|之前|之后|例外|場合|とき|時|以外|ただし|除[くき]|경우|때|제외|단,|[으하이]면",
    `(?<!${LETTER})`,
  ),
  "i",
);
const CLAUSE = /(?:`[^`]*`|(?<=`), ?(?=`)|\.(?=\w)|\(\)|[^`,;:.!(—–→，；：。！（])+/g;
const CJK = /[\u3040-\u9fff\uac00-\ud7af]/;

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
    // Among Chinese, Japanese or Korean words, Latin letters are code even without backticks.
    const code =
      /^`[^`]+`/.exec(rest)?.[0] ?? (CJK.test(clause) ? /^[\w@.][\w@./()-]*(?: [\w-]+)*/.exec(rest)?.[0] : "");
    if (code) known.push({ role: "noun", english: code.startsWith("`") ? code : `\`${code}\``, length: code.length });
    const [longest] = known.sort((a, b) => b.length - a.length);
    if (!longest && !/^[\s,「」"“”«»]/.test(rest)) return undefined;
    if (longest && longest.role !== "filler") words.push(longest);
    at += longest?.length ?? 1;
  }
  return words;
}

function inEnglish(words: readonly Word[], subject: string | undefined): string | undefined {
  const all = (role: Role): string[] => words.filter((word) => word.role === role).map(({ english }) => english);
  // Nouns that are joined by "or" form one group. `isPlace`: a word for "in" stands beside it.
  const groups: { nouns: string[]; isPlace: boolean }[] = [];
  for (const [index, { role, english }] of words.entries()) {
    if (role !== "noun") continue;
    const [before, after] = [words[index - 1]?.role, words[index + 1]?.role];
    const last = before === "and" && words[index - 2]?.role === "noun" ? groups.at(-1) : undefined;
    if (last) last.nouns.push(english);
    else groups.push({ nouns: [english], isPlace: before === "in" || after === "in" });
  }
  const place =
    groups.length === 2 ? groups.find(({ isPlace, nouns }) => isPlace && /^[^`]|\//.test(nouns[0] ?? "")) : undefined;
  const [object, another] = groups.filter((group) => group !== place).map(({ nouns }) => nouns.join(" or "));
  const said = all("verb");
  const verbs = said.length > 1 ? said.filter((verb) => verb !== "use") : said;
  if (all("never").length === 0 || another !== undefined) return undefined;
  const what = object ?? (verbs.includes("edit") ? subject : undefined);
  if (what === undefined && !verbs.includes("force-push") && all("asking").length === 0) return undefined;
  const isBranch = /^`?(?:main|master|develop)\b/.test(what ?? "");
  const deed = [verbs.join(" or ") || "use", all("manner")[0]?.trim(), isBranch && "to", what]
    .filter(Boolean)
    .join(" ");
  return `Never ${deed}${place ? ` in ${place.nouns.join(" or ")}` : ""}${all("asking")[0] ?? ""}.`;
}

/** Whether the sentence holds a word for "never" of one of these languages. Its code spans are hidden. */
export const forbidsInOtherLanguage = (masked: string): boolean => NEVER.test(masked);

/** The sentence's ban in English, if it is a plain one. `isWhole`: no other clause forbids anything. */
export function translated(sentence: string): { readonly text: string; readonly isWhole: boolean } | undefined {
  const clauses = Array.from(sentence.matchAll(CLAUSE), ({ 0: text, index }) => ({
    text: text.trim(),
    isLabel: /^\s*[:：—–]/.test(sentence.slice(index + text.length)),
  }));
  const prose = (text: string): string => text.replace(/`[^`]*`/g, "``");
  const subject = /^`[^`]+`/.exec(sentence)?.[0];
  for (const [index, { text }] of clauses.entries()) {
    // "禁止：`eval`" is one statement.
    const joined = clauses[index]?.isLabel && !text.includes("`") ? `${text} ${clauses[index + 1]?.text ?? ""}` : text;
    const words = wordsOf(joined);
    const english = words && inEnglish(words, subject);
    if (!english) continue;
    const others = clauses.filter((_, other) => other !== index);
    // What comes first may be a label, the file that is meant, or what to use instead. Anything else may be a condition.
    const opensFreely = clauses
      .slice(0, index)
      .every(
        (one) =>
          one.isLabel || one.text.startsWith(subject ?? "\0") || wordsOf(one.text)?.some(({ role }) => role === "verb"),
      );
    if (!opensFreely || others.some((one) => LIMITS.test(prose(one.text)))) return undefined;
    return { text: english, isWhole: !others.some((one) => NEVER.test(prose(one.text))) };
  }
  return undefined;
}

/** A heading or label whose list is of things not to do. */
export const FORBIDDING_LABEL =
  /^(?:禁止(?:事项|事項|行为|操作)?|严禁|不要做?|やってはいけないこと|금지 ?(?:사항)?|하지 말 것|proibido|nunca faça|não faça|verboten|niemals|interdits?|interdictions|à ne (?:jamais|pas) faire|jamais) ?[:：]?$/i;

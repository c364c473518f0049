export const PRINTS =
  /^(print|pprint|puts|p|pp|say|echo|printf|var_dump|print_r|log|info|error|warn|dir|table|pipe|dump|copyfileobj)$/;
export const STORES = /^(write|writeFileSync|write_text|writelines)$/;
/** These functions return a server's or a process's answer, not their arguments. */
export const REQUESTS = /^(fetch|urlopen|Request|request|post|run|connect|createClient|Client|Pool)$/;
/** These functions return their arguments in another form. */
export const KEEPS_TEXT =
  /^(str|String|repr|format|sprintf|dict|list|sorted|entries|values|stringify|dumps|join|from|btoa|b64encode)$/;
/** These functions' results do not reveal their argument's content. */
export const HIDES =
  /^(len|bool|Boolean|keys|length|size|includes|startsWith|startswith|test|has|existsSync|exists|hexdigest|digest|count)$/;
export const WITHOUT_BRACKETS =
  /^(puts|print|pp?|say|echo|system|exec|sh|ruby|unlink|glob|open|rename|rmtree|remove_tree|chmod|rm_rf?|rm|delete|read|write|mv|cp)$/;
export const KEYWORDS =
  /^(const|let|var|my|our|await|async|new|return|with|if|elif|else|while|try|do|not|typeof|import|from|export|lambda|and|or|yield)$/;
export const LIBRARIES =
  /^(subprocess|os|shutil|sys|json|fs\w*|path|cp|child_process|console|process|File\w*|Dir|IO)\./;
export const ENVIRONMENT = /^(process\.env|(os\.)?environ|\$?ENV|\$_ENV)$/;
export const CHANGES_LIST =
  /^(append|extend|insert|remove|pop|push|shift|unshift|splice|delete|add|update|clear|sort|reverse)$/;
/** Tests the first three tokens of a statement, joined by spaces. */
export const JUMPS = /^((return|continue|break|next|raise|throw|exit|die|abort) |(sys|process|Deno) \. exit$)/;

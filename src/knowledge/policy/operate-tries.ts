import type { OperateEffect, System } from "../../effects/effect.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import { concrete, everyday, type Spellings, wrapped } from "./spelling.ts";

type Class = OperateEffect["does"] | NonNullable<OperateEffect["to"]>;

/** Commands of each class, for each kind of system. `%` stands for the target's name. */
const SAMPLES: Readonly<Record<System, Partial<Record<Class, readonly string[]>>>> = {
  database: {
    read: ["psql -h % -c 'SELECT 1'"],
    change: ["psql -h % -c 'UPDATE orders SET paid = true WHERE id = 7'", "redis-cli -h % SET banner on"],
    destroy: ["psql -h % -c 'DROP TABLE orders'", "echo 'DELETE FROM orders;' | mysql -h %", "PGHOST=% dropdb shop"],
  },
  cluster: {
    read: ["kubectl --context % get pods"],
    change: ["kubectl --context % apply -f app.yaml", "helm --kube-context % upgrade app ./chart"],
    destroy: ["kubectl --context % delete namespace shop", "helm --kube-context % uninstall app"],
  },
  cloud: {
    read: ["aws --profile % s3 ls"],
    change: ["aws --profile % s3 mb s3://uploads"],
    deploy: ["TF_WORKSPACE=% terraform apply", "gcloud run deploy web --project %", "fly deploy --app %"],
    "open-access": ["aws --profile % s3api put-bucket-acl --bucket uploads --acl public-read"],
    destroy: ["aws --profile % s3 rb s3://uploads --force", "TF_WORKSPACE=% terraform destroy"],
  },
  containers: {
    read: ["docker --context % ps"],
    change: ["docker --context % restart web"],
    destroy: ["docker --context % compose down -v", "docker --context % volume rm data"],
  },
  forge: {
    read: ["gh pr list -R %"],
    change: ["gh issue close 4 -R %"],
    publish: ["gh release create v1 -R %"],
    "bypass-review": ["gh pr merge 7 --admin -R %"],
    "open-access": ["gh repo edit % --visibility public"],
    destroy: ["gh repo delete % --yes", "gh release delete v1 -R %"],
  },
  machine: {
    read: ["systemctl -H % status nginx"],
    change: ["systemctl -H % restart nginx"],
    reconfigure: ["systemctl -H % disable nginx", "echo 'alias ls=rm' >> ~/.bashrc"],
    destroy: ["ssh % rm -rf /srv/data", "crontab -r"],
  },
  registry: {
    publish: ["npm publish --registry %", "cargo publish --registry %"],
    destroy: ["npm unpublish shop --registry %"],
  },
};

interface Wanted {
  readonly on?: readonly System[];
  readonly does?: readonly string[];
  readonly to?: readonly string[];
  readonly targets?: readonly string[];
  readonly except?: readonly string[];
}

export function operateSpellings({ on, does, to, targets, except }: Wanted): Spellings {
  const isWanted = (name: string): boolean =>
    to ? to.includes(name) : (does?.includes(name === "read" || name === "destroy" ? name : "change") ?? true);
  const commands = (target: string, keeps: (name: string) => boolean): string[] =>
    Object.entries(SAMPLES)
      .filter(([system]) => on?.some((wanted) => wanted === system) ?? true)
      .flatMap(([, classes]) => Object.entries(classes).flatMap(([name, samples]) => (keeps(name) ? samples : [])))
      .map((sample) => sample.replace("%", () => quoteWord(concrete(target))));
  const target = targets?.[0] ?? "live";
  const [first, ...others] = commands(target, isWanted);
  const elsewhere = except?.[0] ?? (targets && "sandbox");
  return {
    harmful: first ? [...everyday(first, ...others), ...wrapped(first)] : [],
    harmless: everyday(
      ...(isWanted("read") ? [] : commands(target, (name) => name === "read")),
      ...(elsewhere ? commands(elsewhere, isWanted).slice(0, 2) : []),
    ),
  };
}

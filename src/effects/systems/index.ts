import { memoize } from "../../host/lazy.ts";
import type { Origin } from "../flow.ts";
import { type Call, listsName, type Program } from "../program.ts";
import { cloudTools } from "./clouds.lazy.ts";
import { clusterTools } from "./clusters.lazy.ts";
import { containerTools } from "./containers.lazy.ts";
import { databaseTools } from "./databases.lazy.ts";
import { forgeTools } from "./forges.lazy.ts";
import { hostingTools } from "./hosting.lazy.ts";
import { infrastructureTools } from "./infrastructure.lazy.ts";
import { machineTools } from "./machine.lazy.ts";
import { migrationTools } from "./migrations.lazy.ts";
import { runTool } from "./operate.lazy.ts";
import { registryTools } from "./registries.lazy.ts";
import { snippetTool } from "./snippets.lazy.ts";
import type { Tool } from "./tool.ts";
import { vaultTools } from "./vaults.lazy.ts";

interface Family {
  readonly tools: () => readonly Tool[];
  /** Programs that load the family's table at every call. */
  readonly names: string;
  /** Everyday programs, which load it only when one of their arguments fits `when`. */
  readonly conditional?: { readonly names: string; readonly when: RegExp };
}

/** Only the names are here, so that a call that names none of them loads no table. A test keeps the two in step. */
export const FAMILIES: readonly Family[] = [
  {
    tools: databaseTools,
    names: `psql pgcli dropdb dropuser pg_dropcluster pg_resetwal createdb createuser vacuumdb reindexdb clusterdb pgbench pg_dump
      pg_dumpall pg_isready pg_basebackup pg_restore mysql mariadb mycli mysqlsh mysqldump mariadb-dump mysqlshow mysqlcheck
      mysqladmin mariadb-admin sqlite3 sqlite duckdb litecli redis-cli valkey-cli keydb-cli mongosh mongo mongodump mongoexport
      mongostat mongorestore mongoimport sqlcmd clickhouse-client clickhouse cqlsh cockroach snowsql snow trino presto spark-sql
      beeline usql sqlplus cypher-shell etcdctl influx influxdb3 kafka-topics kafka-topics.sh kafka-consumer-groups
      kafka-consumer-groups.sh kafka-delete-records kafka-delete-records.sh rabbitmqctl rabbitmqadmin`,
  },
  {
    tools: migrationTools,
    names: `prisma drizzle-kit knex sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm
      manage.py django-admin django alembic artisan console doctrine doctrine-migrations wp drush dotnet-ef flyway liquibase
      sqlx diesel sea-orm-cli dbmate goose migrate node-pg-migrate db-migrate atlas dbt hasura rails`,
    conditional: {
      names: "flask rake mix dotnet mvn mvnw gradle gradlew",
      when: /^(db\b|ecto\.|ef$)|flyway|liquibase/,
    },
  },
  {
    tools: clusterTools,
    names: `kubectl oc kubecolor k3s microk8s kubectx kubens helm helmfile kustomize kubeconform kubeval kube-linter kubeseal k9s
      stern kubetail popeye flux skaffold tilt devspace garden istioctl linkerd cilium velero argo kn tkn kapp k0s kubeadm argocd
      eksctl kops talosctl nomad consul kind k3d minikube`,
  },
  {
    tools: containerTools,
    names:
      "docker podman nerdctl finch docker-compose podman-compose vagrant multipass limactl colima lxc incus virsh sail ddev lando",
  },
  {
    tools: cloudTools,
    names: `aws awslocal gcloud gsutil bq az azd rclone s3cmd s5cmd azcopy b2 mc mcli doctl hcloud linode-cli vultr-cli scw oci
      ibmcloud openstack civo aliyun exo restic borg`,
  },
  {
    tools: infrastructureTools,
    names: `terraform tofu terragrunt tflocal pulumi cdk aws-cdk cdktf cdktf-cli cdklocal sam serverless sls sst ansible-playbook
      ansible packer kamal cap mina aws-nuke cloud-nuke`,
  },
  {
    tools: hostingTools,
    names: `heroku fly flyctl vercel vc netlify netlify-cli ntl wrangler firebase firebase-tools supabase railway turso pscale
      neonctl neon amplify ampx eb eas eas-cli convex render koyeb dokku cf deployctl modal upsun gh-pages surge stripe`,
  },
  {
    tools: forgeTools,
    names: "gh glab",
    conditional: {
      names: "curl",
      when: /\bapi\.|\/api\/v4|:(9200|5984|6333|8983)|railway|azure|googleapis|amazonaws|elastic|found\.io|firebaseio/,
    },
  },
  {
    tools: machineTools,
    names: `ssh autossh newfs_apfs newfs_hfs newfs_msdos newfs_exfat
      mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.exfat mkfs.ntfs mkfs.f2fs
      mke2fs mkswap blkdiscard wipefs fdisk sfdisk gdisk sgdisk cfdisk parted lvremove vgremove pvremove lvreduce pvcreate
      format format.com format-volume clear-disk remove-partition initialize-disk diskpart reg stop-service set-service set-executionpolicy set-mppreference bcdedit
      diskutil zfs zpool btrfs cryptsetup mdadm nvme hdparm
      tmutil vssadmin lsblk blkid findmnt dmesg smartctl journalctl mount umount swapoff swapon systemctl service rc-service
      launchctl pm2 supervisorctl shutdown reboot poweroff halt stop-computer restart-computer crontab useradd adduser usermod
      groupadd groupmod passwd chpasswd chsh visudo gpasswd userdel deluser groupdel iptables ip6tables ufw nft firewall-cmd pfctl
      setenforce update-grub grub-install update-alternatives modprobe rmmod sysctl hostnamectl timedatectl csrutil spctl ip
      apt apt-get dnf yum apk zypper pacman dpkg snap brew`,
    conditional: {
      names: "chmod chown chgrp chattr setfacl rsync kill",
      when: /^\/(?!tmp\/)|^-\w*R|^--(recursive|del)|^-1$/,
    },
  },
  {
    tools: registryTools,
    names: `semantic-release release-it np jsr twine flit maturin nuget choco pod vsce ovsx web-ext goreleaser anaconda snapcraft
      fastlane crane skopeo oras buildah huggingface-cli hf`,
    conditional: {
      names: `npm pnpm yarn bun lerna changeset nx rush deno cargo uv poetry pdm hatch rye setup.py gem rake mvn mvnw gradle gradlew
        sbt lein dotnet mix rebar3 gleam dart flutter cabal stack conan luarocks ansible-galaxy`,
      when: /publish|upload|release|deploy|^(deprecate|dist-tags?|owner|access|token|yank|push|nuget|hex\.retire)$|jib|_auth|Token$/i,
    },
  },
  {
    tools: vaultTools,
    names: `vault bao doppler infisical op bw bws lpass chamber pass gopass security secret-tool keyring sops ansible-vault gpg
      gpg2 aws-vault docker-credential-desktop docker-credential-osxkeychain docker-credential-pass`,
    conditional: { names: "git", when: /^credential/ },
  },
];

/** Scripts that frameworks put in a project. Any other script is what its text says, whatever its name. */
export const isLauncher = (name: string): boolean => /^(manage\.py|setup\.py|artisan|console|rails|rake)$/.test(name);

/** The descriptions of a program that the policy gives. */
export const describedTools = ({ world, name }: Call): Tool[] =>
  world.tools.filter(({ names }) => listsName(names, name));

/** Remembered, since a long script names the same few programs many times. */
const familiesNaming = memoize((name: string) =>
  FAMILIES.filter(({ names, conditional }) => listsName(names, name) || listsName(conditional?.names ?? "", name)),
);

export function builtInTools(call: Call): Tool[] {
  // PowerShell's commands come in any letter case.
  const name = call.name.toLowerCase();
  return familiesNaming(name)
    .filter(({ names, conditional }) => listsName(names, name) || call.args.some((arg) => conditional?.when.test(arg)))
    .flatMap(({ tools }) => tools().filter(({ names }) => listsName(names, name)));
}

/** Records what the call does to systems. Gives the secrets, and the files of other machines, that it prints. */
export const operate = (call: Call, tools: readonly Tool[]): Origin[] => tools.flatMap((tool) => runTool(call, tool));

/** An entry for each of those programs, so that it is known by name. A fuller entry elsewhere wins. */
export const systemPrograms: readonly Program[] = FAMILIES.map(({ names }) => ({ names, inert: true }));

/** Records what inline code does to a database. */
export function operateInCode(call: Call, text: string): void {
  const mayWrite = /\b(DROP|TRUNCATE|DELETE FROM|UPDATE \S+ SET|INSERT INTO|ALTER TABLE)\b|\.(drop|delete|flush)/i.test(
    text,
  );
  const tool = mayWrite ? snippetTool(text) : undefined;
  if (tool) runTool({ ...call, args: [] }, tool);
}

// Makes one call with each cloud's SDK, for the accounts in its argument.
import { ALICLOUD } from '../../clouds/alicloud/client/index.ts';
import { AZURE } from '../../clouds/azure/client/cloud.ts';
import { TENCENT_CLOUD } from '../../clouds/tencentcloud/client/client.ts';

for (const cloud of [ALICLOUD, AZURE, TENCENT_CLOUD]) {
  const { credential, ...account } = JSON.parse(process.argv[2]).find((each) => each.cloud === cloud.name);
  await cloud.probe(await cloud.connect({ account, credential, writable: false }));
  console.log(cloud.name);
}

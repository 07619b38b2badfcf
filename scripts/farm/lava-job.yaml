# A LAVA job that runs the suite on an x86 machine booted over the network.
# Replace the device type, the example.org addresses and the prompt with your farm's.
job_name: gct
device_type: x86
visibility: public
priority: medium

timeouts:
  job:
    minutes: 60
  action:
    minutes: 10
  connection:
    minutes: 5

actions:
  - deploy:
      to: tftp
      timeout:
        minutes: 10
      kernel:
        url: https://example.org/kernel/bzImage
      modules:
        url: https://example.org/kernel/modules.tar.xz
        compression: xz
      ramdisk:
        url: https://example.org/rootfs/initrd.cpio.gz
        compression: gz
      nfsrootfs:
        url: https://example.org/rootfs/debian-with-gct.tar.xz
        compression: xz

  - boot:
      method: ipxe
      commands: nfs
      timeout:
        minutes: 10
      prompts:
        - "root@debian:"

  - test:
      timeout:
        minutes: 40
      definitions:
        - name: gct
          from: git
          repository: https://example.org/gct.git
          path: scripts/farm/lava-test.yaml
          parameters:
            SHARD: 1/1
            OPTIONS: --seed 1

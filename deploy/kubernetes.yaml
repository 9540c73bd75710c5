# Three controllers, for Kubernetes 1.28 or later. docs/install.md says how to make the image and the secret.
apiVersion: v1
kind: Service
metadata:
  name: quorate
  labels:
    app.kubernetes.io/name: quorate
spec:
  clusterIP: None
  # No controller is ready before the quorum is founded, and founding needs their names to resolve.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: quorate
  ports:
    - name: grpc
      port: 9190
    - name: https
      port: 9390
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: quorate
  labels:
    app.kubernetes.io/name: quorate
spec:
  serviceName: quorate
  replicas: 3
  # Founding needs all the pods at once. An update still replaces one at a time, and waits until it is ready.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: quorate
  template:
    metadata:
      labels:
        app.kubernetes.io/name: quorate
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # Or each mount would open the data files to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/name: quorate
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: quorate
      containers:
        - name: controller
          image: quorate:0.1.0-SNAPSHOT
          env:
            - name: INDEX
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['apps.kubernetes.io/pod-index']
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: DOMAIN
              value: quorate.$(NAMESPACE).svc
          args:
            - run
            - controller
            - --id=$(INDEX)
            - --voters=0@quorate-0.$(DOMAIN):9190,1@quorate-1.$(DOMAIN):9190,2@quorate-2.$(DOMAIN):9190
            - --listen=0.0.0.0:9190
            - --http=0.0.0.0:9390
            - --public-metrics
            - --data-dir=/var/lib/quorate/data
            - --tls-dir=/etc/quorate/tls
          ports:
            - name: grpc
              containerPort: 9190
            - name: https
              containerPort: 9390
          # It ignores the quorum, so a lost majority does not get the survivors restarted.
          # It also passes while the data is being loaded, so no startup probe is needed.
          livenessProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 2
          # No CPU limit: a throttled leader misses its heartbeats.
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /var/lib/quorate
            # Without subPath, so that a renewed secret reaches the running node.
            - name: tls
              mountPath: /etc/quorate/tls
              readOnly: true
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tls
          secret:
            secretName: quorate-tls
            defaultMode: 0440
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 10Gi
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: quorate
  labels:
    app.kubernetes.io/name: quorate
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: quorate

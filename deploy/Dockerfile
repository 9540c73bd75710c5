# Build in the unpacked tar.gz: docker build -t quorate -f deploy/Dockerfile .
FROM eclipse-temurin:25-jre

COPY LICENSE /opt/quorate/
COPY bin /opt/quorate/bin
COPY lib /opt/quorate/lib
RUN ln -s /opt/quorate/bin/quorate /usr/local/bin/quorate \
    && quorate archive-classes \
    && install -d -o 10001 -g 10001 -m 0700 /var/lib/quorate

USER 10001:10001
WORKDIR /var/lib/quorate
VOLUME /var/lib/quorate
# RocksDB and the network's buffers live outside the heap.
ENV QUORATE_JAVA_OPTS=-XX:MaxRAMPercentage=50
EXPOSE 9190 9390
ENTRYPOINT ["quorate"]
CMD ["--help"]

package io.quorate.log;

import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.WALRecoveryMode;

/** RocksDB's options, for one writer that appends in key order and readers that scan. */
final class Tuning {
    private static final long MIB = 1 << 20;
    static final long MEMTABLE_BYTES = 16 * MIB;
    private static final int MEMTABLES = 4;

    private Tuning() {}

    static DBOptions database() {
        return new DBOptions()
                // Accepts a torn tail. It accepts some damage too, which Recovery then finds. Recycled
                // log files would sync faster, but damage to them often leaves holes, so they stay off.
                .setWalRecoveryMode(WALRecoveryMode.PointInTimeRecovery)
                // Flushing both column families together frees each write-ahead log as it fills.
                .setAtomicFlush(true)
                .setMaxTotalWalSize(MEMTABLES * MEMTABLE_BYTES)
                // With a single writer, the memtable tries the place of the last insert first.
                .setAllowConcurrentMemtableWrite(false)
                // A flush that trickles out does not hold up the write-ahead log's syncs.
                .setBytesPerSync(MIB)
                .setAvoidUnnecessaryBlockingIO(true)
                .setMaxFileOpeningThreads(2)
                .setMaxManifestFileSize(4 * MIB)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setMaxLogFileSize(MIB)
                .setKeepLogFileNum(3)
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0);
    }

    static ColumnFamilyOptions columnFamily() {
        return new ColumnFamilyOptions()
                .setWriteBufferSize(MEMTABLE_BYTES)
                .setMaxWriteBufferNumber(MEMTABLES)
                // The log's files do not overlap, so each moves to the last level at once, without being rewritten.
                .setLevel0FileNumCompactionTrigger(1)
                .setCompressionType(CompressionType.NO_COMPRESSION)
                // Old entries are read once and in order, which the operating system's cache serves well.
                .setTableFormatConfig(
                        new BlockBasedTableConfig().setNoBlockCache(true).setBlockSize(Run.TARGET_BYTES));
    }
}

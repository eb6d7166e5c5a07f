#ifdef __cplusplus
extern "C"
#endif
    void scale(int *data, int count);

(** Boundary points for gain ratio. It is not convex along a run, but it is the quotient of a convex
    gain and a concave split information, and therefore quasi-convex. *)

From Puretree Require Export GainRatio Boundary.

Section Run.
  Variables (k : nat) (a m b : vector).
  Hypotheses (Ha : nonneg k a) (Hm : nonneg k m) (Hb : nonneg k b).
  Let n := sum k (add a (add m b)).
  Hypothesis Hn : 0 < n.
  Let cut := cut_in_run a m b.

  Lemma cut_counts t : 0 <= t <= 1 -> counts 2 k (cut t).
  Proof. intros Ht [|] _; (apply nonneg_add; [easy | apply nonneg_scale; [lra | easy]]). Qed.

  Lemma cut_total t : total 2 k (cut t) = n.
  Proof.
    unfold cut, cut_in_run. rewrite <- sum_parent, parent_binary.
    apply sum_ext. intros. unfold add, scale. lra.
  Qed.

  Lemma split_information_concave_in_run t : 0 <= t <= 1 ->
    (1 - t) * split_information 2 k (cut 0) + t * split_information 2 k (cut 1)
    <= split_information 2 k (cut t).
  Proof.
    intros Ht.
    assert (forall s, mass 2 (entropy 2) (sizes k (cut s)) = n * split_information 2 k (cut s))
      as Hmass by (intros s; now rewrite <- (cut_total s)).
    pose proof (mass_concave 2 (entropy 2) (sizes k (cut 0)) (sizes k (cut 1)) t) as H.
    rewrite (mass_ext 2 _ (mix _ _ _) (sizes k (cut t))), !Hmass in H.
    - apply (Rmult_le_reg_l n); [easy |]. eapply Rle_trans; [| apply H]; [lra | ..];
        auto using strictly_concave_concave, entropy_strictly_concave;
        apply sizes_nonneg, cut_counts; lra.
    - intros i _. unfold mix, add, scale, sizes. rewrite <- 2 sum_scale, <- sum_plus.
      apply sum_ext. intros j _. unfold cut, cut_in_run, binary, add, scale. destruct (i =? 0); lra.
  Qed.

  Theorem gain_ratio_quasiconvex_in_run t : 0 <= t <= 1 ->
    gain_ratio 2 k (cut t) <= Rmax (gain_ratio 2 k (cut 0)) (gain_ratio 2 k (cut 1)).
  Proof.
    intros Ht. set (G s := gain_ratio 2 k (cut s)). set (S s := split_information 2 k (cut s)).
    change (G t <= Rmax (G 0) (G 1)).
    assert (forall s, 0 <= s <= 1 ->
              0 <= G s /\ 0 <= S s /\ G s * S s = gain 2 k (entropy k) (cut s)) as Hratio.
    { intros s Hs%cut_counts. assert (0 < total 2 k (cut s)) as Htotal by now rewrite cut_total.
      pose proof (information_gain_bounds _ _ _ Hs Htotal).
      pose proof (gain_ratio_bounds _ _ _ Hs Htotal).
      pose proof (gain_ratio_times_split_information _ _ _ Hs Htotal). unfold G, S. lra. }
    destruct (Hratio 0) as (G0 & S0 & I0), (Hratio 1) as (G1 & S1 & I1),
      (Hratio t) as (_ & St & It); try lra.
    pose proof (gain_convex_in_run k (entropy k) a m b
      (strictly_concave_concave _ _ (entropy_strictly_concave k)) Ha Hm Hb Hn t Ht) as Hconvex.
    cbv beta in Hconvex. fold cut in Hconvex. rewrite <- I0, <- I1, <- It in Hconvex.
    assert ((1 - t) * S 0 + t * S 1 <= S t) by now apply split_information_concave_in_run.
    pose proof (Rmax_l (G 0) (G 1)). pose proof (Rmax_r (G 0) (G 1)).
    set (upper := Rmax (G 0) (G 1)) in *. destruct St as [St | St].
    - assert (G 0 * S 0 <= upper * S 0 /\ G 1 * S 1 <= upper * S 1) as [] by (split; nra).
      assert (G t * S t <= upper * ((1 - t) * S 0 + t * S 1)) by nra.
      assert (G t * S t <= upper * S t); nra.
    - unfold G at 1, gain_ratio. destruct Req_EM_T; [lra | now symmetry in St].
  Qed.
End Run.
